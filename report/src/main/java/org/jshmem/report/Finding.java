package org.jshmem.report;

/**
 * Something that stands out in a run.
 *
 * @param headline one short sentence, without its full stop
 * @param detail the evidence, and what to try
 */
record Finding(String headline, String detail) {}
