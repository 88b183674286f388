/** Mailboxes in whole jobs: delivery, drains, threads, memory and routing. */
package org.jshmem.tests.mailbox;
