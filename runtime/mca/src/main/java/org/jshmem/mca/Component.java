package org.jshmem.mca;

/** One choice within a framework, found as a service. It holds no state: what it opens does. */
public interface Component {
    String name();

    /** The highest wins; a negative one declines. */
    int priority(Settings settings);
}
