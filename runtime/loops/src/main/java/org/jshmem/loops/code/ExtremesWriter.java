package org.jshmem.loops.code;

import static java.lang.constant.ConstantDescs.CD_long;
import static org.jshmem.loops.code.StepBytecode.COLUMNS;
import static org.jshmem.loops.graph.ExprType.DOUBLE;
import static org.jshmem.loops.graph.ExprType.INT;
import static org.jshmem.loops.graph.ExprType.LONG;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import org.jshmem.loops.graph.Operator;

/** Writes the part of a stage that keeps its frame's {@link ExtremeKeys}. */
final class ExtremesWriter {
    /** About how many operations {@link #add} writes. */
    static final int OPERATIONS = 10;

    private static final ClassDesc KEYS = StepBytecode.describe(ExtremeKeys.class);

    private final CodeBuilder code;
    private final StepBytecode bytecode;
    private final VectorBytecode vectors;

    // Variables.
    private final int least;
    private final int greatest;
    private final int fromMiddle;
    private final int halfWidth;

    /** Writes what comes before the loop. */
    ExtremesWriter(CodeBuilder code, VectorBytecode vectors) {
        this.code = code;
        this.bytecode = new StepBytecode(code);
        this.vectors = vectors;
        least = load(0);
        greatest = load(ExtremeKeys.GREATEST);
        vectors.pushSpecies(DOUBLE);
        code.iload(COLUMNS).i2d().loadConstant(.5).dmul();
        vectors.broadcast(DOUBLE);
        halfWidth = bytecode.keep(TypeKind.REFERENCE);
        vectors.pushLaneNumbers();
        vectors.convert(INT, DOUBLE);
        vectors.apply(Operator.SUB, DOUBLE, () -> {
            vectors.pushSpecies(DOUBLE);
            code.iload(COLUMNS).iconst_1().isub().i2d().loadConstant(.5).dmul();
            vectors.broadcast(DOUBLE);
        });
        fromMiddle = bytecode.keep(TypeKind.REFERENCE);
    }

    /** Takes in a vector that starts at a column, with the neutral one for those lanes that lie outside the row. */
    void add(int results, int neutral, int column) {
        code.aload(neutral).aload(results).aload(fromMiddle);
        vectors.apply(Operator.ADD, DOUBLE, () -> {
            vectors.pushSpecies(DOUBLE);
            code.iload(column).i2d();
            vectors.broadcast(DOUBLE);
        });
        vectors.apply(Operator.ABS, DOUBLE, () -> {});
        vectors.apply(Operator.LT, DOUBLE, () -> code.aload(halfWidth));
        vectors.blend(DOUBLE);
        vectors.viewAsBits(DOUBLE);
        code.dup();
        int bits = bytecode.keep(TypeKind.REFERENCE);
        vectors.shiftLongs(Operator.ASHR, 63);
        vectors.shiftLongs(Operator.LSHR, 1);
        vectors.apply(Operator.XOR, LONG, () -> code.aload(bits));
        code.dup();
        vectors.apply(Operator.MIN, LONG, () -> vectors.pushCarried(LONG, least));
        code.astore(least);
        vectors.apply(Operator.MAX, LONG, () -> vectors.pushCarried(LONG, greatest));
        code.astore(greatest);
    }

    /** Writes what comes after the loop. */
    void finish() {
        store(least, 0);
        store(greatest, ExtremeKeys.GREATEST);
    }

    private int load(int index) {
        vectors.pushSpecies(LONG);
        pushPlace(index);
        vectors.load(LONG);
        return bytecode.keep(TypeKind.REFERENCE);
    }

    private void store(int variable, int index) {
        vectors.pushCarried(LONG, variable);
        pushPlace(index);
        vectors.store(LONG);
    }

    private void pushPlace(int index) {
        bytecode.pushField("extremes", KEYS);
        code.getfield(KEYS, "keys", CD_long.arrayType()).loadConstant(index);
    }
}
