package org.jshmem.launcher.node;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The JDK's ahead-of-time caches of loaded and linked classes. A JVM that cannot use its cache starts without. */
public final class StartupCache {
    public static final String LAUNCHER = "launcher.aot";

    /** For PEs without the Vector API. */
    public static final String PLAIN_PE = "pe-plain.aot";

    /**
     * For PEs with the Vector API. Beside an incubator module, a recorded cache holds neither linked classes nor
     * lambdas. One that is dumped from a list of classes still holds the lambdas, which are most of the gain.
     */
    public static final String VECTOR_PE = "pe.aot";

    /**
     * A cache holds classes only. The JDK keeps no profiles beside the Vector API, and cached machine code
     * would crash a host with an older processor that shares the installation.
     */
    private static final List<String> CLASSES_ONLY = List.of(
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-AOTRecordTraining",
            "-XX:-AOTAdapterCaching",
            "-XX:-AOTStubCaching");

    /** Flags that a JVM refuses beside a cache, or that make ours useless and so cost it the JDK's own. */
    private static final Pattern CONFLICTS = Pattern.compile(
            "^@|Xshare|Shared|AOTCache|AOTConf|AOTMode=(?!on)|ArchiveClasses|DumpLoaded|^--(add-|patch-|module|limit-|upgrade-)|agent|ZGC|Compact|Compressed");

    private StartupCache() {}

    /** Where this installation's caches for this JDK belong. bin/jshmem decides. */
    public static Optional<Path> folder() {
        return Optional.ofNullable(System.getProperty("jshmem.cache")).map(Path::of);
    }

    public static List<String> recording(Path record) {
        return with("-XX:AOTMode=record", "-XX:AOTConfiguration=" + record);
    }

    public static List<String> creating(Path record, Path cache) {
        return with("-XX:AOTMode=create", "-XX:AOTConfiguration=" + record, "-XX:AOTCache=" + cache);
    }

    public static List<String> listing(Path list) {
        return List.of("-XX:DumpLoadedClassList=" + list);
    }

    public static List<String> dumping(Path list, Path cache) {
        return List.of("-Xshare:dump", "-XX:SharedClassListFile=" + list, "-XX:SharedArchiveFile=" + cache);
    }

    /** The flags that give a PE its cache, unless the user's own rule that out. */
    static List<String> forPe(boolean vector, List<String> userFlags) {
        return folder().map(folder -> folder.resolve(vector ? VECTOR_PE : PLAIN_PE))
                .filter(Files::exists)
                .filter(_ -> userFlags.stream().noneMatch(CONFLICTS.asPredicate()))
                // Where it is not relocated, a host's PEs share the cache's pages.
                .map(cache -> List.of(
                        "-XX:AOTCache=" + cache, "-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0"))
                .orElse(List.of());
    }

    private static List<String> with(String... flags) {
        List<String> all = new ArrayList<>(CLASSES_ONLY);
        all.addAll(List.of(flags));
        return all;
    }
}
