import type { Connections } from './connections.js';
import type { Session } from './session.js';

/** A check runs twice a second. Checks are counted, not time, so a stall of this process is one. */
const HEARTBEAT_AFTER_CHECKS = 8;
const SILENT_CHECKS = 6;
/** A large statement may still be in transit. It gets one more check for each so many bytes. */
const BYTES_PER_CHECK = 256 * 1024;

interface Activity {
  /** From 1, in the order asked. */
  place: number;
  waitsForClient: boolean;
  isWriting: boolean;
}

export interface Findings {
  /** Sessions whose statement the server is running, or holds in a wait. */
  atWork: Session[];
  /** Those of them that have written, or wait for a lock. */
  writing: Session[];
  /** How many silent connections were closed. */
  silent: number;
}

/**
 * Checks every connection once. No reply is not yet silence, since the statement may be slow or
 * wait for a lock. So the server is asked, over `probe`, whether it is waiting for us as well.
 */
export async function checkSessions(probe: Connections, pools: Connections[]): Promise<Findings> {
  const open = pools.flatMap(({ sessions }) => [...sessions.open.values()]);
  for (const session of open) {
    session.countCheck();
    const isIdle = !session.isInUse && !session.heartbeat;
    if (isIdle && session.quietChecks >= HEARTBEAT_AFTER_CHECKS) session.sendHeartbeat();
  }
  const waiting = open.filter(({ awaitsReply }) => awaitsReply);
  const all = [...pools, probe];
  const abandoned = all.flatMap(({ sessions }) => [...sessions.abandoned]);
  const activityOf = await askServer(probe, waiting, abandoned);

  for (const { sessions } of all) {
    sessions.forget(abandoned.filter((session) => !activityOf.has(session)));
  }
  const findings: Findings = { atWork: [], writing: [], silent: 0 };
  for (const session of waiting.filter(({ hasMoved }) => !hasMoved)) {
    const activity = activityOf.get(session);
    if (activity && !activity.waitsForClient) {
      session.silentChecks = 0;
      findings.atWork.push(session);
      const mayWrite = session.isSetUp && !session.isReadOnly;
      if (mayWrite && activity.isWriting) findings.writing.push(session);
    } else if (++session.silentChecks > SILENT_CHECKS + session.bytesUnanswered / BYTES_PER_CHECK) {
      session.cut();
      findings.silent++;
    }
  }
  return findings;
}

/** Also ends the abandoned sessions. The answer leaves out those that the server no longer has. */
async function askServer(
  probe: Connections,
  waiting: Session[],
  abandoned: Session[],
): Promise<Map<Session, Activity>> {
  const asked = [...waiting, ...abandoned];
  const rows = await (asked.length === 0
    ? probe.query<Activity>('SELECT WHERE false')
    : probe.query<Activity>(
        `SELECT s.place::integer, coalesce(a.wait_event_type = 'Client', false) AS "waitsForClient",
           coalesce(a.backend_xid IS NOT NULL OR a.wait_event_type = 'Lock', false) AS "isWriting",
           CASE WHEN s.place > $3 THEN pg_terminate_backend(a.pid) END
         FROM unnest($1::integer[], $2::numeric[]) WITH ORDINALITY s (pid, started_at, place)
         JOIN pg_stat_get_activity(NULL) a ON a.pid = s.pid
           AND coalesce(extract(epoch FROM a.backend_start) = s.started_at, s.place <= $3)`,
        [asked.map(({ pid }) => pid), asked.map(({ startedAt }) => startedAt), waiting.length],
      ));
  return new Map(rows.map((row) => [asked[row.place - 1]!, row]));
}
