/**
 * One-sided operations as frames over non-blocking sockets. A thread that waits drives the sockets itself; an agent
 * takes over while the program computes, and makes all connections.
 *
 * <p>It cannot deadlock, for three reasons. A thread that waits keeps reading all connections. A thread that reads only
 * queues its replies, and never waits to send them. And no thread waits while it holds a lock.
 */
@NullMarked
package org.jshmem.transport.tcp;

import org.jspecify.annotations.NullMarked;
