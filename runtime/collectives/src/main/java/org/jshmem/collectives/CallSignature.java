package org.jshmem.collectives;

/** A collective call and the arguments that must be the same on all PEs, as a few words that can be hashed and sent. */
public final class CallSignature {
    private static final int HASHED_WORDS = 7;
    public static final int WORDS = HASHED_WORDS + CallSubject.WORDS;

    private static final CollectiveCall[] CALLS = CollectiveCall.values();
    private static final ElementType[] TYPES = ElementType.values();
    private static final ReduceOperator[] OPERATORS = ReduceOperator.values();

    private int call;

    /** Differs from {@link #call} in an asynchronous call. It is shown to other PEs, but not hashed. */
    private int calledAs;

    private int type;
    private int op;
    private int root;

    /** In a call that has no buffers, these three are its own arguments. */
    private long count;

    private long dest;
    private long source;
    private long destStride;
    private long sourceStride;

    /** The identity of the {@link NamedCall} of which this is a step, or 0. It is hashed, but not shown. */
    private long enclosingCall;

    /** A hash of the {@link NeighbourCall}s since the last blocking collective, with their number in its lower half. */
    private long history;

    /** Its identity is the first argument. Its texts are shown to other PEs, but not hashed. */
    private CallSubject subject = CallSubject.NONE;

    public static CallSignature read(long[] words, int at) {
        long head = words[at];
        CallSignature signature = new CallSignature()
                .of(CALLS[(int) (head >> 24) & 0xFF])
                .type(TYPES[(int) (head >> 8) & 0xFF])
                .op(OPERATORS[(int) (head >> 16) & 0xFF])
                .root((int) (head >> 32));
        signature.subject = CallSubject.read(words[at + 1], words, at + HASHED_WORDS);
        signature.history = words[at + 6];
        return signature.buffers(words[at + 2], words[at + 3], words[at + 1]).strides(words[at + 4], words[at + 5]);
    }

    /** What a PE shows while it waits for a neighbour, who is the root. */
    public static CallSignature awaitingNeighbour(NeighbourCall call, int neighbour, long position) {
        return new CallSignature()
                .of(CollectiveCall.NAMED)
                .subject(new CallSubject(call.identity(), call.describe(), ""))
                .root(neighbour)
                .arguments(call.identity(), position, 0);
    }

    /** Spreads a word's bits over the whole word: the last step of SplitMix64. */
    public static long mix(long word) {
        long bits = (word ^ (word >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }

    /** Forgets the last call's arguments. */
    CallSignature of(CollectiveCall call) {
        this.call = call.blockingForm().ordinal();
        this.calledAs = call.ordinal();
        this.subject = CallSubject.NONE;
        this.enclosingCall = 0;
        this.history = 0;
        return type(ElementType.BYTE)
                .op(ReduceOperator.SUM)
                .root(0)
                .buffers(0, 0, 0)
                .strides(1, 1);
    }

    public CallSignature type(ElementType type) {
        this.type = type.ordinal();
        return this;
    }

    public ElementType type() {
        return TYPES[type];
    }

    public CallSignature op(ReduceOperator op) {
        this.op = op.ordinal();
        return this;
    }

    public ReduceOperator op() {
        return OPERATORS[op];
    }

    public CallSignature root(int root) {
        this.root = root;
        return this;
    }

    public int root() {
        return root;
    }

    CallSignature buffers(long dest, long source, long count) {
        this.dest = dest;
        this.source = source;
        this.count = count;
        return this;
    }

    /** With no elements, it does not matter which buffers they are not in. */
    CallSignature usedBuffers(long dest, long source, long count) {
        return buffers(count == 0 ? 0 : dest, count == 0 ? 0 : source, count);
    }

    /** Becomes a copy of a call that has no subject and no strides. */
    void copy(CallSignature other) {
        of(other.calledAs()).type(other.type()).op(other.op()).root(other.root);
        buffers(other.dest, other.source, other.count);
    }

    /** The arguments of a call that has no buffers. */
    CallSignature arguments(long first, long second, long third) {
        return buffers(second, third, first);
    }

    CallSignature strides(long destStride, long sourceStride) {
        this.destStride = destStride;
        this.sourceStride = sourceStride;
        return this;
    }

    /** The routine that the program called. */
    public CollectiveCall calledAs() {
        return CALLS[calledAs];
    }

    /** The blocking form of that routine. */
    public CollectiveCall call() {
        return CALLS[call];
    }

    public long count() {
        return count;
    }

    public long dest() {
        return dest;
    }

    public long source() {
        return source;
    }

    public long destStride() {
        return destStride;
    }

    public long sourceStride() {
        return sourceStride;
    }

    /** The argument with this index, from 0 to 2, of a call that has no buffers. */
    public long argument(int index) {
        return index == 0 ? count : index == 1 ? dest : source;
    }

    CallSignature subject(CallSubject subject) {
        this.subject = subject;
        return arguments(subject.identity(), 0, 0);
    }

    /** Makes this a step of that call, which is what other PEs are then shown. */
    void within(NamedCall enclosing) {
        calledAs = CollectiveCall.NAMED.ordinal();
        subject = enclosing.subject();
        enclosingCall = subject.identity();
    }

    void after(long history) {
        this.history = history;
    }

    public long history() {
        return history;
    }

    /** Of a PE that is {@linkplain #awaitingNeighbour awaiting a neighbour}. */
    public long position() {
        return argument(1);
    }

    public CallSubject subject() {
        return subject;
    }

    public void write(long[] words, int at) {
        words[at] = head() | (long) calledAs << 24;
        words[at + 1] = count;
        words[at + 2] = dest;
        words[at + 3] = source;
        words[at + 4] = destStride;
        words[at + 5] = sourceStride;
        words[at + 6] = history;
        subject.write(words, at + HASHED_WORDS);
    }

    /** The products are independent, so they take no longer than one. Each factor is odd: one changed word always shows. */
    public long hash(long seed) {
        return mix(seed
                + head() * 0x9E3779B97F4A7C15L
                + count * 0xC2B2AE3D27D4EB4FL
                + dest * 0x165667B19E3779F9L
                + source * 0x85EBCA77C2B2AE63L
                + destStride * 0x27D4EB2F165667C5L
                + sourceStride * 0xD6E8FEB86659FD93L
                + history * 0x9FB21C651E98DF25L
                + enclosingCall * 0xA24BAED4963EE407L);
    }

    private long head() {
        return call | (long) type << 8 | (long) op << 16 | (long) root << 32;
    }
}
