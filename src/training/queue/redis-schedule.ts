import type { Redis } from "ioredis";
import type { Schedule } from "../../agent/models/pacer.js";
import { digest } from "../store/header.js";
import { HEARTBEAT_MS, KEYS } from "./protocol.js";

/** A model's key holds the time of its next turn, by Redis's clock, so the workers' clocks need not agree. */
const READ_WAIT = `
local time = redis.call("TIME")
local now = time[1] * 1000 + time[2] / 1000
local wait = math.max((tonumber(redis.call("GET", KEYS[1])) or 0) - now, 0)
local span = tonumber(ARGV[1])
local function block() redis.call("SET", KEYS[1], string.format("%.3f", now + span), "PX", math.ceil(span) + 1000) end`;
const TAKE = `${READ_WAIT}
if wait == 0 and span > 0 then block() end
return math.ceil(wait)`;
const HOLD = `${READ_WAIT}
if span > wait then block() end`;

/** One schedule for every worker. While Redis can't give a turn, no request goes out. */
export function redisSchedule(redis: Redis): Schedule {
  const call = (script: string, model: string, span: number) =>
    redis.eval(script, 1, KEYS.pace(digest(model)), span);
  return {
    take: (model, gapMs) => call(TAKE, model, gapMs).then(Number, () => HEARTBEAT_MS),
    hold: (model, milliseconds) => void call(HOLD, model, milliseconds).catch(() => {}),
  };
}
