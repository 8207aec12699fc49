package pintail.orchestrator.publication;

import static java.util.Objects.requireNonNull;

import java.util.SortedMap;
import java.util.TreeMap;
import pintail.orchestrator.map.Deallocation;
import pintail.orchestrator.map.Task;
import pintail.orchestrator.map.Work;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.supervisor.CgroupSupervisor;
import pintail.protocol.node.Launch;
import pintail.protocol.node.ShareOrder;
import pintail.protocol.units.Cpus;
import pintail.protocol.work.JobSpec;
import pintail.protocol.work.Program;
import pintail.protocol.work.UserContext;
import pintail.transport.Identity;
import pintail.transport.TokenSigner;

/** Writes the order that starts or stops a share. */
public final class Launches {
    private final CgroupSupervisor cgroups;
    private final TokenSigner signer;

    public Launches(CgroupSupervisor cgroups, TokenSigner signer) {
        this.cgroups = cgroups;
        this.signer = signer;
    }

    ShareOrder orderFor(Work work, WorkProcess process) {
        Task task = work.spec().task();
        JobSpec job = task.job();
        Program program = requireNonNull(task.program());
        Launch.Payload payload = job == null
                ? new Launch.UserProgram(program, task.attached())
                : new Launch.JobPart(
                        process.role(), program, job, signer.issue(Identity.of(process.id(), process.role())));
        Launch launch = new Launch(
                work.user(),
                work.uuid(),
                task.logParent(),
                cgroups.limitsOf(work, process),
                context(task.context(), process),
                payload);
        Deallocation deallocation = process.deallocation();
        return new ShareOrder(
                process.id(),
                launch,
                deallocation == null ? null : deallocation.stop(),
                process.observed().pid() != null);
    }

    private static UserContext context(UserContext submitted, WorkProcess process) {
        SortedMap<String, String> environment = new TreeMap<>(submitted.environment());
        environment.put("DUCC_JOBID", process.id().work().toString());
        environment.put("DUCC_PROCESSID", Integer.toString(process.id().number()));
        environment.put("DUCC_NODENAME", process.node().value());
        environment.put("DUCC_CPUS", Cpus.format(process.placement().resources().milliCpus()));
        environment.put("DUCC_ATTEMPT", "1");
        environment.put("CUDA_VISIBLE_DEVICES", String.join(",", process.gpuDevices()));
        return new UserContext(submitted.workingDirectory(), environment, submitted.umask());
    }
}
