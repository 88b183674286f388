package org.jshmem.ordering.model;

import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * A few actors, and what they must find. The checker runs an actor many times and stops it halfway, so an actor makes
 * all its changeable objects itself. The heap is as it was each time.
 *
 * @param outcome tests the actors' results
 * @param guards the accesses without whose order it must fail, each as {@code Class.method:accessMode}
 */
public record Protocol(String name, List<LongSupplier> actors, Predicate<List<Long>> outcome, List<String> guards) {}
