package org.jshmem.values;

/**
 * A program's module opens its records to {@code org.jshmem}, and only that module may pass the right on to this one.
 * It does so as a provider of this service.
 */
public interface PackageOpener {
    /** Opens the type's package to the reader, if it is open to the provider. */
    void open(Class<?> type, Module reader);
}
