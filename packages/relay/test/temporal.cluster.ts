import { randomUUID } from "node:crypto";
import type { JobQueue } from "@typecall/relay";
import { createTemporalJobQueue } from "@typecall/relay/temporal";
import { describeJobQueue } from "@typecall/relay/testing";
import { CACHE, startCable, useTemporal } from "./temporal.js";

const temporal = useTemporal();

describeJobQueue("Temporal", () => {
  const taskQueue = randomUUID();
  const cables = new Map<JobQueue, { cut: () => void }>();
  return {
    async open() {
      const cable = await startCable(temporal.address);
      const { address } = cable;
      const queue = await createTemporalJobQueue({ address, taskQueue, leaseMs: 3000, cacheFolder: CACHE });
      cables.set(queue, cable);
      return queue;
    },
    sever: (queue) => cables.get(queue)?.cut(),
  };
});
