package org.jshmem.mca.jvm;

import java.util.Optional;

/** The one choice between the plain kernels and those on the Vector API. */
public final class VectorApi {
    /** Without the optimising compiler, the Vector API is a hundred times slower than plain loops. */
    public static final boolean IN_USE = module().isPresent()
            && !System.getProperty("java.vm.info", "").contains("emulated-client")
            && !System.getProperty("java.vm.info", "").contains("interpreted");

    private VectorApi() {}

    /** On the module path, a module with vector kernels must add this to those that it reads. */
    public static Optional<Module> module() {
        return ModuleLayer.boot().findModule("jdk.incubator.vector");
    }
}
