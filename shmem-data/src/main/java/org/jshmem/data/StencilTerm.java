package org.jshmem.data;

/** A stencil's non-zero weight, and where its point lies from the centre. In two dimensions the plane is 0. */
record StencilTerm(double weight, int plane, int row, int column) {
    int offset(TileLayout layout) {
        return plane * layout.stride(0) + row * layout.stride(1) + column;
    }
}
