package pintail.frameworks.applications;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pintail.orchestrator.access.Caller;
import pintail.orchestrator.database.HeadAddress;
import pintail.orchestrator.map.WorkOutcome;
import pintail.orchestrator.map.WorkProcess;
import pintail.orchestrator.nodes.NodeController;
import pintail.orchestrator.pools.PoolController;
import pintail.protocol.PoolPath;
import pintail.protocol.Trust;
import pintail.protocol.UserName;
import pintail.protocol.WorkId;
import pintail.protocol.api.DrainOrder;
import pintail.protocol.api.PoolChange;
import pintail.protocol.applications.ApplicationRequest;
import pintail.protocol.applications.ApplicationView;
import pintail.protocol.applications.ContainerView;
import pintail.protocol.applications.FinalStatus;
import pintail.protocol.applications.Master;
import pintail.protocol.applications.NewApplication;
import pintail.protocol.node.ShareStatus;
import pintail.protocol.state.Settings;
import pintail.protocol.text.Refusal;
import pintail.protocol.units.Sizes;
import pintail.protocol.work.Completion;
import pintail.transport.Identity;

/** An application's life, as its client and its masters see it. */
class ApplicationsTest extends AppliedCluster {
    @Test
    void aSubmissionIsSafeToRepeatAlsoAcrossARestart() {
        NewApplication fresh = applications.create(OWNER);
        String id = fresh.id().value();
        assertThat(fresh.largestShare().memoryBytes()).isEqualTo(4 * Sizes.GIB);
        restartHead();
        assertThat(applications.catalog().view(id, OWNER).state()).isEqualTo(ApplicationView.State.NEW);
        assertRefused(Refusal.Code.FORBIDDEN, "only nobody", () -> applications.submit(STRANGER, id, request("")));

        WorkId work = applications
                .submit(OWNER, id, request("'env': {'A': '1', 'B': '2'}"))
                .work();
        restartHead();
        assertThat(applications
                        .submit(OWNER, id, request("'env': {'B': '2', 'A': '1'}"))
                        .work())
                .isEqualTo(work);
        assertRefused(Refusal.Code.CONFLICT, "other options", () -> applications.submit(OWNER, id, request("")));
        assertThat(published.works()).hasSize(1);
        assertThat(applications.catalog().view(work.toString(), OWNER).attempts())
                .hasSize(1);
    }

    @Test
    void badSubmissionsNameTheirFault() {
        String id = applications.create(OWNER).id().value();
        Map.of(
                        "'resources': {'memory': '5G'}", "no node is large enough",
                        "'resources': {'memory': 512}", "under the least",
                        "'resources': {'memory': null}", "memory is missing",
                        "'max_attempts': 0", "max_attempts",
                        "'pool': 'root.no.such'", "there is no pool",
                        "'class': 'none'", "there is no class")
                .forEach((members, cause) -> assertRefused(
                        Refusal.Code.INVALID, cause, () -> applications.submit(OWNER, id, request(members))));
        Map.of(
                        "", "either a command or shell",
                        "'command': [null]", "an entry of command",
                        "'shell': 'x', 'environment': {'A=': 'b'}", "cannot be a name",
                        "'shell': 'x', 'environment': {'A': null}", "text or a number",
                        "'shell': 'x', 'files': [{}]", "uri is missing",
                        "'shell': 'x', 'files': [{'uri': '/a', 'name': '../b'}]", "leaves the sandbox")
                .forEach((launch, cause) -> assertRefused(
                        Refusal.Code.INVALID,
                        cause,
                        () -> applications.submit(
                                OWNER, id, json("'launch': {" + launch + "}", ApplicationRequest.class))));
        assertThat(published.works()).isEmpty();
    }

    @Test
    void aMasterStartsInAFirmShareOnceTheHeadListens() {
        HeadAddress address = head;
        head = null;
        App application = submit(OWNER, "");
        assertThat(application.view().attempts()).isEmpty();
        head = address;
        pass(1);
        assertThat(published.processesOf(application.work)).hasSize(1);
        assertThat(application.master().placement().preemptable()).isFalse();
        assertThat(application.master().frameworkShare().launch().environment())
                .containsEntry("DUCC_APP_URL", "https://head:1")
                .containsEntry("DUCC_APP_CERT", "a certificate")
                .containsEntry("DUCC_APP_ID", application.id)
                .containsEntry("DUCC_APP_ATTEMPT", "1");
        assertRefused(Refusal.Code.CONFLICT, "not registered", () -> application.allocate(""));
        assertRefused(
                Refusal.Code.INVALID,
                "http or https",
                () -> application.session().register(new Master.Contact("", 0, "javascript:x")));
        assertThat(application.register()).isEqualTo(application.register());
        application.allocate("'progress': 0.25");
        assertThat(application.view())
                .extracting(
                        ApplicationView::state,
                        each -> each.report().progress(),
                        each -> each.report().trackingUrl())
                .containsExactly(ApplicationView.State.RUNNING, 0.25, "http://host/");
    }

    @Test
    void aTokenIsGoodForOneAttemptOfOneApplication() {
        App first = registered("");
        App second = registered("");
        String old = first.token();
        Masters.Session underWay = first.session();
        ends(first.master(), ShareStatus.Cause.EXITED, 1);
        for (String token : List.of(
                old, second.token(), signer.issue(Identity.of(OWNER.user())).value(), "")) {
            assertRefused(
                    Refusal.Code.UNAUTHENTICATED,
                    "current attempt",
                    () -> applications.masters().admit(first.id, token));
        }
        assertRefused(
                Refusal.Code.UNAUTHENTICATED,
                "current attempt",
                () -> underWay.register(new Master.Contact("", 0, "")));
        first.register();
        applications.kill(OWNER, first.id, null);
        assertRefused(Refusal.Code.UNAUTHENTICATED, "current attempt", first::session);
    }

    @Test
    void anOutageOfTheStoreIsNotBlamedOnTheMaster() {
        App application = registered("");
        leap(3600);

        assertThat(application.master().wanted()).isTrue();
        assertThat(application.view().attempts()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"SUCCEEDED,EndOfJob", "FAILED,Error", "KILLED,CanceledByDriver"})
    void onlySuccessIsSuccess(FinalStatus status, Completion completion) {
        App application = registered("");
        ContainerView container = application.run(1).get(0);
        var finalReport = new Master.FinalReport(status, "private", "https://history/");
        application.session().finish(finalReport);
        restartHead();
        application.session().finish(finalReport);
        assertThat(application.view().state()).isEqualTo(ApplicationView.State.FINISHING);
        assertThat(application.share(container.id()).wanted()).isFalse();
        assertThat(application.master().wanted()).isTrue();

        String token = application.token();
        ends(application.master(), ShareStatus.Cause.EXITED, 1);
        applications.masters().admit(application.id, token).finish(finalReport);
        assertThat(application.work().status().outcome())
                .extracting(WorkOutcome::completion, WorkOutcome::succeeded)
                .containsExactly(completion, status == FinalStatus.SUCCEEDED);
        assertThat(application.view())
                .extracting(
                        ApplicationView::state,
                        each -> each.report().finalStatus(),
                        each -> each.report().diagnostics(),
                        each -> each.report().trackingUrl())
                .containsExactly(ApplicationView.State.FINISHED, status, "private", "https://history/");
        assertThat(applications
                        .catalog()
                        .view(application.id, STRANGER)
                        .report()
                        .diagnostics())
                .isEmpty();
    }

    @Test
    void aMasterThatLingersAfterFinishingIsStopped() {
        App application = registered("");
        application.session().finish(new Master.FinalReport(FinalStatus.SUCCEEDED, null, null));
        pass(10);
        assertThat(application.master().wanted()).isFalse();
        assertThat(application.view().report().finalStatus()).isEqualTo(FinalStatus.SUCCEEDED);
    }

    @Test
    void aSuccessorFindsTheContainersTheMemoAndEveryEndThatWasNotAcknowledged() {
        App application = registered("");
        List<ContainerView> tasks = application.run(4);
        ends(application.share(tasks.get(0).id()), ShareStatus.Cause.EXITED, 0);
        application.allocate("");
        ends(application.share(tasks.get(1).id()), ShareStatus.Cause.EXITED, 7);
        assertThat(application
                        .allocate("'memo': 'first done', 'asks': [{'count': 1}]")
                        .completed())
                .hasSize(1);
        ends(application.master(), ShareStatus.Cause.EXITED, 137);
        ends(application.share(tasks.get(2).id()), ShareStatus.Cause.OUT_OF_MEMORY, 137);
        restartHead();

        Master.Registration found = application.register();
        assertThat(found.memo()).isEqualTo("first done");
        assertThat(found.containers()).containsExactly(tasks.get(3));
        assertThat(found.completed())
                .extracting(ContainerView::name, ContainerView::exitStatus)
                .containsExactly(
                        tuple(tasks.get(1).name(), 7), tuple(tasks.get(2).name(), -104));
        assertThat(application.allocate("")).isEqualTo(new Master.Allocation(1, List.of(), List.of(), List.of()));
        assertThat(published.processesOf(application.work))
                .filteredOn(WorkProcess::live)
                .hasSize(2);

        ends(application.master(), ShareStatus.Cause.EXITED, 0);
        assertThat(application.view().state()).isEqualTo(ApplicationView.State.FAILED);
        assertThat(application.view().report().diagnostics())
                .isEqualTo("its master failed 2 times; attempt 2: exited without finishing");
        assertThat(application.share(tasks.get(3).id()).wanted()).isFalse();
    }

    @Test
    void endsThatTheHeadHearsOfAsItStartsAreNotMissed() {
        App application = registered("");
        ContainerView task = application.run(1).get(0);
        var exited = new ShareStatus.End(ShareStatus.Cause.EXITED, 3, "");
        restartHeadHearingFirstOf(application.share(task.id()), exited);
        restartHeadHearingFirstOf(application.master(), exited);
        pass(0);
        assertThat(application.register().completed()).containsExactly(task.with(3, "exited with code 3"));
    }

    @Test
    void aFailedLaunchIsTriedOnEachOtherNode() {
        App application = submit(OWNER, "'max_attempts': 4");
        for (int attempt = 0; attempt < 4; attempt++) {
            ends(application.master(), ShareStatus.Cause.LAUNCH_FAILED, null);
        }
        assertThat(application.view().attempts().subList(0, 3))
                .extracting(ApplicationView.Attempt::node)
                .containsExactlyInAnyOrder(N1, N2, N3);
        assertThat(application.work().status().outcome())
                .isEqualTo(
                        WorkOutcome.of(Completion.LaunchFailure, "its master failed 4 times; attempt 4: no such file"));
    }

    @Test
    void aLostNodeADrainOrAMovedHeadCostsNoAttempt() {
        App application = registered("'max_attempts': 1");
        change(map -> supervisors.agents().lose(map, application.master().node(), "silent"));
        application.register();
        new NodeController(writer, supervisors)
                .drain(
                        new Caller(UserName.ROOT, true),
                        application.master().node(),
                        json("'deadline': '1s'", DrainOrder.class));
        pass(2);
        change(map -> supervisors.drains().advance(map, application.master().node()));
        assertThat(application.work().active()).isTrue();
        assertThat(application.master().wanted()).isFalse();
        ends(application.master(), ShareStatus.Cause.STOPPED, 143);
        application.register();
        head = new HeadAddress("https://standby:1", Trust.NONE);
        pass(1);
        ends(application.master(), ShareStatus.Cause.STOPPED, 143);
        assertThat(application.view().attempts()).hasSize(4).noneMatch(ApplicationView.Attempt::failed);
    }

    @Test
    void aSilentMasterExpiresButNotForTheHeadsAbsence() {
        App application = submit(OWNER, "");
        agentSays(application.master(), null);
        pass(300);
        assertThat(application.view().attempts())
                .extracting(ApplicationView.Attempt::diagnostics)
                .containsExactly("did not register within 5m");
        ends(application.master(), ShareStatus.Cause.STOPPED, 143);
        application.register();
        pass(299);
        application.allocate("");
        pass(299);
        restartHead();
        pass(299);
        assertThat(application.view().state()).isEqualTo(ApplicationView.State.RUNNING);
        pass(1);
        assertThat(application.view().report().diagnostics()).endsWith("was silent for 5m");
    }

    @Test
    void aColdStartOrItsOwnerKillsIt() {
        App running = registered("");
        App waiting = submit(OWNER, "'resources': {'cpus': 8, 'memory': '4G'}");
        assertRefused(Refusal.Code.FORBIDDEN, "belongs to", () -> applications.kill(STRANGER, running.id, null));
        var poll = running.send(0, "'wait': '30s'");
        assertThat(applications.kill(OWNER, running.id, "typo").report().diagnostics())
                .isEqualTo("canceled by nobody: typo");
        assertThat(poll).isCompletedExceptionally();
        String unsent = applications.create(OWNER).id().value();
        assertThat(applications.kill(OWNER, unsent, null).state()).isEqualTo(ApplicationView.State.KILLED);
        assertRefused(Refusal.Code.CONFLICT, "was killed", () -> applications.submit(OWNER, unsent, request("")));
        App unplaced = submit(OWNER, "'resources': {'memory': '4G'}");
        startCold();
        for (App cancelled : List.of(waiting, unplaced)) {
            assertThat(cancelled.view().state()).isEqualTo(ApplicationView.State.KILLED);
            assertThat(cancelled.view().report().diagnostics()).contains("cold start");
        }
    }

    @Test
    void mastersCannotFillTheCluster() {
        List<App> mine = Stream.generate(() -> submit(OWNER, "")).limit(5).toList();
        App urgent = submit(OWNER, "'priority': 1");
        assertThat(mine)
                .extracting(application -> application.view().attempts().size())
                .containsExactly(1, 1, 1, 1, 0);
        assertThat(urgent.view().report().diagnostics()).contains("as many application masters");
        assertThat(parts.explainer().why(urgent.work(), OWNER).join().reason()).contains("as many application masters");
        App theirs = submit(STRANGER, "");
        assertThat(theirs.view().attempts()).hasSize(1);
        applications.kill(STRANGER, theirs.id, null);
        applications.kill(OWNER, mine.get(0).id, null);
        restartHead();
        pass(1);
        assertThat(urgent.view().attempts()).hasSize(1);
        assertThat(mine.get(4).view().attempts()).isEmpty();
        assertThat(applications.catalog().list(OWNER, false, urgent.id, 2))
                .extracting(ApplicationView::work)
                .containsExactly(mine.get(4).work, mine.get(3).work);
    }

    @Test
    void aFewLargeMastersLeaveHalfOfEachResource() {
        assertThat(Stream.generate(() -> submit(OWNER, "'resources': {'cpus': 6}"))
                        .limit(3)
                        .toList())
                .extracting(application -> application.view().attempts().size())
                .containsExactly(1, 1, 0);
    }

    @Test
    void mastersLeaveHalfOfTheirPoolsQuota() {
        new PoolController(writer, published, Settings.DEFAULTS, () -> Instant.EPOCH)
                .set(
                        new Caller(UserName.ROOT, true),
                        PoolPath.DEFAULT,
                        json("'quota': {'memory': '3G'}", PoolChange.class));
        assertThat(submit(OWNER, "").view().attempts()).hasSize(1);
        assertThat(submit(OWNER, "").view().report().diagnostics())
                .endsWith("over half the quota of pool root.main.batch");
    }
}
