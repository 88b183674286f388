package org.jshmem.tasks;

import java.nio.file.Path;
import org.jshmem.collectives.CollectiveGroup;
import org.jspecify.annotations.Nullable;

/** What a program has said of a farm, apart from its code. */
public record FarmRequest(
        CollectiveGroup group,
        long count,
        long seed,
        @Nullable Path journal) {}
