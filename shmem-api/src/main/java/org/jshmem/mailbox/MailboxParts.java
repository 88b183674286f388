package org.jshmem.mailbox;

import org.jshmem.collectives.CallSubject;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.runtime.PeRuntime;
import org.jshmem.values.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * What a new mailbox is made of.
 *
 * @param subject tells it from the team's other mailboxes, and names it
 * @param routes null if all batches go straight to their receivers
 */
record MailboxParts<M>(
        PeRuntime pe,
        CollectiveGroup group,
        ValueType<M> type,
        CallSubject subject,
        MailboxMemory memory,
        @Nullable HostRoutes routes) {}
