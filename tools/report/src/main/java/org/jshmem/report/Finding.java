package org.jshmem.report;

import java.util.List;

/**
 * Something that stands out in a run.
 *
 * @param headline one short sentence, without its full stop
 * @param details the evidence and what to try, each on a line of its own
 */
record Finding(String headline, List<String> details) {
    Finding(String headline, String... details) {
        this(headline, List.of(details));
    }
}
