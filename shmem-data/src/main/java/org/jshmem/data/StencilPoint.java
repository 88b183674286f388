package org.jshmem.data;

/** Where a term's point lies from the centre. In two dimensions the plane is 0. */
record StencilPoint(int plane, int row, int column) {
    int offset(RowBand band) {
        return plane * band.planeStride + row * band.rowStride + column;
    }
}
