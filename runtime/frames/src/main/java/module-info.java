/** Operations as batched frames, for every transport that crosses a network. */
module org.jshmem.frames {
    requires transitive org.jshmem.spml;

    exports org.jshmem.frames to
            org.jshmem.transport.tcp,
            org.jshmem.transport.ofi;
}
