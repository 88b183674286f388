package org.jshmem.bootstrap.job;

import org.jshmem.mca.errors.Fault;

/**
 * Why a job ended early.
 *
 * @param rank the PE that caused it, or -1 for the launcher
 * @param status the job's exit status
 * @param deliberate true for globalExit, false for a failure
 * @param summary one line, such as "PE 3 (node2) was killed by signal 9"
 * @param detail a stack trace or advice; may be empty
 */
public record JobEnding(int rank, int status, boolean deliberate, String summary, String detail) {
    public static JobEnding exit(int rank, int status) {
        return new JobEnding(rank, status, true, "PE " + rank + " called globalExit(" + status + ")", "");
    }

    public static JobEnding failure(int rank, String summary, String detail) {
        return new JobEnding(rank, 1, false, summary, detail);
    }

    /** What the user is shown, without a final newline; empty for globalExit(0). */
    public String report() {
        if (deliberate && status == 0) {
            return "";
        }
        return "jshmem: " + summary + (detail.isBlank() ? "" : "\n" + detail.stripTrailing());
    }

    public void show() {
        if (!report().isEmpty()) {
            System.err.println(report());
        }
    }

    /** Exits with this status. The shutdown hook tells this call from the program's own, whose status it may overrule. */
    public void exitJvm() {
        System.exit(status);
    }

    /** What a wait throws once the job has ended. */
    public Fault toFault() {
        return new Fault(deliberate ? Fault.FaultKind.EXITED : Fault.FaultKind.PEER_FAILED, summary);
    }
}
