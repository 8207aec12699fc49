package pintail.agent.share;

import pintail.agent.launch.SpawnerLauncher;
import pintail.agent.runner.RunnerShare;
import pintail.protocol.node.Launch;

/** What the monitor of a job's or a service's share needs to finish its launch. It is kept in memory alone. */
record HostedLaunch(RunnerShare share, Launch.Limits limits, SpawnerLauncher spawners) {}
