// Runs COUNT copies of a shell command through the npm package mesos-framework, and prints each task's states.
//   DUCC_URL=... DUCC_TOKEN=... node mesos_tasks.js COUNT COMMAND [LOG_DIR]
"use strict";
const os = require("os");
const { Scheduler, Mesos } = require("mesos-framework");

const mesos = Mesos.getMesos();
const [count, command, logs] = process.argv.slice(2);
if (!(Number(count) > 0) || !command || !process.env.DUCC_URL || !process.env.DUCC_TOKEN) {
  console.error("usage: DUCC_URL=URL DUCC_TOKEN=TOKEN node mesos_tasks.js COUNT COMMAND [LOG_DIR]");
  process.exit(2);
}
const head = new URL(process.env.DUCC_URL);

const scheduler = new Scheduler({
  masterUrl: head.hostname,
  port: head.port,
  user: os.userInfo().username, // Its default is root.
  frameworkName: "example",
  frameworkFailoverTimeout: 60,
  restartStates: ["TASK_LOST"],
  logging: { level: "none", path: os.tmpdir(), fileName: `mesos-tasks-${os.userInfo().uid}.log` },
  tasks: {
    task: {
      instances: Number(count),
      commandInfo: new mesos.CommandInfo(null, null, true, command),
      resources: { cpus: 1, mem: 256, disk: 0, ports: 1 },
    },
  },
});
// The package has no option for credentials or labels, but it makes every request from this template.
scheduler.requestTemplate.headers.Authorization = `Bearer ${process.env.DUCC_TOKEN}`;
if (logs) {
  scheduler.requestTemplate.path += `?log_dir=${encodeURIComponent(logs)}`;
}

const ends = new Map();
const allEnded = () => ends.size === Number(count);
const exit = () => process.exit(allEnded() && [...ends.values()].every((state) => state === "TASK_FINISHED") ? 0 : 1);

scheduler.on("ready", () => scheduler.subscribe());
scheduler.on("subscribed", ({ frameworkId }) => console.log(`framework ${frameworkId}`));
scheduler.on("update", ({ status }) => {
  console.log(`${status.task_id.value} ${status.state} ${status.message || ""}`.trim());
  if (!["TASK_STAGING", "TASK_RUNNING", "TASK_LOST"].includes(status.state)) {
    ends.set(status.task_id.value, status.state);
    if (allEnded()) {
      scheduler.teardown();
    }
  }
});
scheduler.on("sent_teardown", exit);
scheduler.on("error", (error) => {
  // Teardown closes the stream, which the package reports as an error.
  if (!allEnded()) {
    console.error(error.message || error);
    exit();
  }
});
