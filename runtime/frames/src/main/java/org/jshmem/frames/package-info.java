/**
 * One-sided operations as frames on ordered streams of bytes, which a transport supplies as sockets or as something
 * like them. A thread that waits drives the streams itself; an agent takes over while the program computes.
 *
 * <p>It cannot deadlock, for three reasons. A thread that waits keeps reading all connections. A thread that reads only
 * queues its replies, and never waits to send them. And no thread waits while it holds a lock.
 */
@NullMarked
package org.jshmem.frames;

import org.jspecify.annotations.NullMarked;
