package org.jshmem.mailbox;

import org.jshmem.collectives.CallSubject;
import org.jshmem.collectives.CollectiveGroup;

/**
 * What a new mailbox is made of.
 *
 * @param subject tells it from the team's other mailboxes, and names it
 * @param idInJob is positive, the same on all members, and different for every other open mailbox of any team
 */
public record MailboxParts(
        Mailboxes mailboxes, CollectiveGroup group, CallSubject subject, long idInJob, BatchChannel channel) {}
