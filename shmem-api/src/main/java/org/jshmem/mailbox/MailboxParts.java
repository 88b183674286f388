package org.jshmem.mailbox;

import org.jshmem.collectives.CallSubject;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.runtime.PeRuntime;
import org.jshmem.values.ValueType;

/**
 * What a new mailbox is made of.
 *
 * @param subject tells it from the team's other mailboxes, and names it
 */
record MailboxParts<M>(
        PeRuntime pe, CollectiveGroup group, ValueType<M> type, CallSubject subject, MailboxMemory memory) {}
