package org.jshmem.bootstrap;

import org.jshmem.mca.Fault;

/**
 * Why a job ended early.
 *
 * @param rank the PE that caused it, or -1 for the launcher
 * @param status the job's exit status
 * @param deliberate true for globalExit, false for a failure
 * @param summary one line, such as "PE 3 (node2) was killed by signal 9"
 * @param detail a stack trace or advice; may be empty
 */
public record Ending(int rank, int status, boolean deliberate, String summary, String detail) {
    public static Ending exit(int rank, int status) {
        return new Ending(rank, status, true, "PE " + rank + " called globalExit(" + status + ")", "");
    }

    public static Ending failure(int rank, String summary, String detail) {
        return new Ending(rank, 1, false, summary, detail);
    }

    /** What the user is shown, without a final newline; empty for globalExit(0). */
    public String report() {
        if (deliberate && status == 0) {
            return "";
        }
        return "jshmem: " + summary + (detail.isBlank() ? "" : "\n" + detail.stripTrailing());
    }

    void show() {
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
        return new Fault(deliberate ? Fault.Kind.EXITED : Fault.Kind.PEER_FAILED, summary);
    }
}
