package org.jshmem;

import org.jshmem.mca.Fault;
import org.jshmem.spml.AtomicOp;

/** Single-element access by checked heap offset, for when the typed arrays' direct path does not apply. */
final class Scalars {
    private Scalars() {}

    static void store(SymmetricArray array, long offset, long bits, int pe) {
        try {
            array.port.store(pe, offset, array.width(), bits);
        } catch (Fault fault) {
            throw array.block.pe.translate(fault);
        }
    }

    static long load(SymmetricArray array, long offset, int pe) {
        try {
            return array.port.load(pe, offset, array.width());
        } catch (Fault fault) {
            throw array.block.pe.translate(fault);
        }
    }

    static void update(SymmetricArray array, long offset, AtomicOp op, long operand, int pe) {
        try {
            array.port.update(pe, offset, array.width(), op, operand);
        } catch (Fault fault) {
            throw array.block.pe.translate(fault);
        }
    }

    static long fetch(SymmetricArray array, long offset, AtomicOp op, long operand, long expected, int pe) {
        try {
            return array.port.fetch(pe, offset, array.width(), op, operand, expected);
        } catch (Fault fault) {
            throw array.block.pe.translate(fault);
        }
    }

    static void fetchNbi(
            SymmetricArray array,
            long offset,
            AtomicOp op,
            long operand,
            long expected,
            Object local,
            long at,
            int pe) {
        try {
            array.port.fetchNbi(pe, offset, array.width(), op, operand, expected, local, at);
        } catch (Fault fault) {
            throw array.block.pe.translate(fault);
        }
    }
}
