package org.jshmem;

import java.lang.foreign.MemorySegment;
import org.jshmem.mca.Fault;
import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.WordCounter;
import org.jshmem.spml.Words;

/**
 * Single-element access by checked heap offset, for when the typed arrays' direct path does not apply. They pass their
 * width as a constant, which keeps counting cheap.
 */
final class Scalars {
    private Scalars() {}

    static void store(SymmetricArray array, long offset, int width, long bits, int pe) {
        MemorySegment heap = array.port.counted(WordCounter.STORE, pe, width);
        if (heap != null) {
            Words.store(heap, offset, width, bits);
            return;
        }
        try {
            array.port.store(pe, offset, width, bits);
        } catch (Fault fault) {
            throw array.block.pe.translate(fault);
        }
    }

    static long load(SymmetricArray array, long offset, int width, int pe) {
        MemorySegment heap = array.port.counted(WordCounter.LOAD, pe, width);
        if (heap != null) {
            return Words.load(heap, offset, width);
        }
        try {
            return array.port.load(pe, offset, width);
        } catch (Fault fault) {
            throw array.block.pe.translate(fault);
        }
    }

    static void update(SymmetricArray array, long offset, int width, AtomicOp op, long operand, int pe) {
        MemorySegment heap = array.port.counted(WordCounter.UPDATE, pe, width);
        if (heap != null) {
            Words.update(heap, offset, width, op, operand);
            return;
        }
        try {
            array.port.update(pe, offset, width, op, operand);
        } catch (Fault fault) {
            throw array.block.pe.translate(fault);
        }
    }

    static long fetch(SymmetricArray array, long offset, int width, AtomicOp op, long operand, long expected, int pe) {
        MemorySegment heap = array.port.counted(WordCounter.FETCH, pe, width);
        if (heap != null) {
            return Words.fetch(heap, offset, width, op, operand, expected);
        }
        try {
            return array.port.fetch(pe, offset, width, op, operand, expected);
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
