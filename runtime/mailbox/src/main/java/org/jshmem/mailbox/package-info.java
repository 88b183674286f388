/**
 * Mailboxes, in two layers. {@link org.jshmem.mailbox.LocalMailbox} batches messages, runs handlers and drains. Under it
 * a {@link org.jshmem.mailbox.BatchChannel} carries batches of bytes between PEs, in order. The upper layer counts bytes
 * only where they start and end, so it does not depend on the way that they take.
 */
@NullMarked
package org.jshmem.mailbox;

import org.jspecify.annotations.NullMarked;
