package org.jshmem.runtime;

import org.jshmem.values.PackageOpener;

/** Lets the module that encodes values reach the records that a program has opened to {@code org.jshmem}. */
public final class RecordPackageOpener implements PackageOpener {
    @Override
    public void open(Class<?> type, Module reader) {
        if (type.getModule().isOpen(type.getPackageName(), getClass().getModule())) {
            type.getModule().addOpens(type.getPackageName(), reader);
        }
    }
}
