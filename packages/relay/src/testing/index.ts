export { describeJobQueue, type QueueBackEnd } from "./job-queue.js";
