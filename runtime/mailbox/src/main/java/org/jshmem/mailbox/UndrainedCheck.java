package org.jshmem.mailbox;

import java.util.List;
import org.jshmem.collectives.CallSubject;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.collectives.FailureVote;
import org.jshmem.collectives.ReduceOperator;
import org.jshmem.collectives.SubjectCall;

/**
 * Refuses a collective call that would lose messages. No PE sends or handles while it is in that call, so the bytes sent
 * less the bytes handled, summed over the PEs, are exactly those still under way.
 */
final class UndrainedCheck {
    private UndrainedCheck() {}

    /**
     * A step of a compound call. The group has all members of the mailboxes' teams, and each PE gives the mailboxes that
     * it has an end of.
     */
    static void run(CollectiveGroup group, CollectiveCall call, List<LocalMailbox> mailboxes) {
        long own = 0;
        for (LocalMailbox mailbox : mailboxes) {
            own += mailbox.unhandledBytes();
        }
        SubjectCall steps = new SubjectCall(group, call, new CallSubject(0, "", ""), 0);
        if (steps.reduce(ReduceOperator.SUM, own) != 0) {
            throw new IllegalStateException(findUndrained(steps, mailboxes)
                    + " has messages that no handler has seen, so " + consequence(call) + ". Call its drain() first,"
                    + " or Mailbox.drainAll if handlers send to other mailboxes.");
        }
    }

    /** Visits the job's mailboxes in the order of their ids, and names the first that has bytes under way. */
    private static String findUndrained(SubjectCall steps, List<LocalMailbox> mailboxes) {
        for (long id = 0; id < Long.MAX_VALUE; ) {
            LocalMailbox next = null;
            for (LocalMailbox mailbox : mailboxes) {
                if (mailbox.parts.idInJob() > id && (next == null || mailbox.parts.idInJob() < next.parts.idInJob())) {
                    next = mailbox;
                }
            }
            id = steps.reduce(ReduceOperator.MIN, next == null ? Long.MAX_VALUE : next.parts.idInJob());
            LocalMailbox own = next != null && next.parts.idInJob() == id ? next : null;
            if (steps.reduce(ReduceOperator.SUM, own == null ? 0 : own.unhandledBytes()) != 0) {
                return String.valueOf(FailureVote.firstFailure(steps, own == null ? null : describe(own)));
            }
        }
        // Another thread has handled the messages meanwhile.
        return "a mailbox";
    }

    private static String describe(LocalMailbox mailbox) {
        int[] pes = mailbox.parts.group().worldPes();
        return mailbox + ", on the team of " + pes.length + (pes.length == 1 ? " PE" : " PEs") + " that begins with PE "
                + pes[0] + ",";
    }

    private static String consequence(CollectiveCall call) {
        return switch (call) {
            case FINISH -> "finish() would drop them";
            case DESTROY -> "destroy() would drop them";
            case CHECKPOINT_RESTORE -> "they would change the restored state";
            default -> "the checkpoint would lack them";
        };
    }
}
