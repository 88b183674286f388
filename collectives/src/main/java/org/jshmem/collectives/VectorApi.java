package org.jshmem.collectives;

/** The one choice between the plain kernels and those on the Vector API. */
public final class VectorApi {
    /** Without the optimising compiler, the Vector API is a hundred times slower than plain loops. */
    public static final boolean IN_USE =
            ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent()
                    && !System.getProperty("java.vm.info", "").contains("emulated-client")
                    && !System.getProperty("java.vm.info", "").contains("interpreted");

    private VectorApi() {}
}
