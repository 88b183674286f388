package org.jshmem.collectives;

/** A call or a wait in progress, for {@code try}-with-resources. */
public interface CallScope extends AutoCloseable {
    @Override
    void close();
}
