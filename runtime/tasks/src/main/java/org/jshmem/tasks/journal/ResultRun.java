package org.jshmem.tasks.journal;

/**
 * What the tasks from one index up to, but not including, another have given.
 *
 * @param bytes one encoded value for them all if they are reduced, and one for each if they are collected
 */
@SuppressWarnings("ArrayRecordComponent")
public record ResultRun(long from, long to, byte[] bytes) {}
