/** A compiler from the bytecode of a loop's body to vector code. */
module org.jshmem.loops {
    requires transitive org.jshmem.mca;
    requires java.management;
    requires org.jshmem.values;

    exports org.jshmem.loops to
            org.jshmem.data;
    exports org.jshmem.loops.code to
            org.jshmem.data;

    uses org.jshmem.values.PackageOpener;

    provides org.jshmem.mca.SettingGroup with
            org.jshmem.loops.LoopSettings;
}
