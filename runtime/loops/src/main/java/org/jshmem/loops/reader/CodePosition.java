package org.jshmem.loops.reader;

/**
 * Where some points wait in a method, in the order in which they go on.
 *
 * @param instruction what they do next
 * @param after the same, or for a jump back the last instruction of its loop
 */
record CodePosition(int instruction, int after, boolean isBackJump) implements Comparable<CodePosition> {
    static final CodePosition RETURN = of(Integer.MAX_VALUE);

    static CodePosition of(int instruction) {
        return new CodePosition(instruction, instruction, false);
    }

    static CodePosition backTo(MethodCode code, int first) {
        return new CodePosition(first, code.loopEnd(first), true);
    }

    /** Of two loops that end together, the inner one goes first. */
    @Override
    public int compareTo(CodePosition other) {
        if (after != other.after) {
            return Integer.compare(after, other.after);
        }
        return isBackJump != other.isBackJump
                ? Boolean.compare(isBackJump, other.isBackJump)
                : Integer.compare(other.instruction, instruction);
    }
}
