/**
 * One-sided operations as frames over non-blocking sockets. A thread that waits drives the sockets itself; an agent
 * takes over while the program computes, and makes all connections.
 *
 * <p>Why it cannot deadlock: every wait keeps reading all links; a reader only queues replies, in a ring as large as
 * the requester's window; and nobody waits while holding a lock.
 */
@NullMarked
package org.jshmem.transport.tcp;

import org.jspecify.annotations.NullMarked;
