package org.jshmem.collectives.diagnosis;

import java.util.BitSet;
import org.jshmem.bootstrap.job.RankSets;
import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.CallSubject;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.messaging.GroupMember;
import org.jshmem.mca.text.TextFile;
import org.jshmem.mca.text.ValueFormats;

/** How messages speak of calls and teams: in the API's terms, and by world PE numbers. */
public final class CallDescriptions {
    private static final String SAME_CALLS =
            "\nAll PEs of a team must make the same collective calls, in the same order and with the same arguments.";

    private CallDescriptions() {}

    public static String team(GroupMember member) {
        if (member.size() == member.environment().size()) {
            return "the team of all " + member.size() + " PEs";
        }
        BitSet pes = new BitSet();
        for (int worldPe : member.worldPes()) {
            pes.set(worldPe);
        }
        return "the team of " + pes(pes);
    }

    static String pes(BitSet worldPes) {
        return (worldPes.cardinality() == 1 ? "PE " : "PEs ") + TextFile.excerpt(RankSets.format(worldPes));
    }

    static String mismatch(GroupMember member, CallSignature own, int peer, CallSignature theirs) {
        boolean ownFirst = member.worldPe(member.rank()) < member.worldPe(peer);
        String one = "PE " + member.worldPe(member.rank()) + " calls " + call(own);
        String other = "PE " + member.worldPe(peer) + " calls " + call(theirs);
        return "Mismatched collectives on " + team(member) + ": " + (ownFirst ? one : other) + ", but "
                + (ownFirst ? other : one) + "."
                + types(member.worldPe(member.rank()), own, member.worldPe(peer), theirs)
                + earlierCalls(member.worldPe(member.rank()), own, member.worldPe(peer), theirs)
                + SAME_CALLS;
    }

    /** A mismatch with a peer that has not shown its call, since that did not make it wait. */
    static String otherCall(GroupMember member, CallSignature own, int peer) {
        return "Mismatched collectives on " + team(member) + ": PE " + member.worldPe(member.rank()) + " calls "
                + call(own) + ", but PE " + member.worldPe(peer) + " has made another call in its place." + SAME_CALLS;
    }

    static String deadlock(
            GroupMember member, CallSignature own, int peer, GroupMember theirMember, CallSignature theirs) {
        return "Mismatched collectives on two teams: PE " + member.worldPe(member.rank()) + " calls " + call(own)
                + " on "
                + team(member) + ", but PE " + member.worldPe(peer) + " calls " + call(theirs) + " on "
                + (team(member).equals(team(theirMember)) ? "another team of the same PEs" : team(theirMember))
                + ", and each waits for the other.\nPEs that share two teams must use them in the same order.";
    }

    public static String callOnTeam(CallSignature s, GroupMember member) {
        return call(s) + " on " + team(member);
    }

    static String call(CallSignature s) {
        String type = ValueFormats.name(s.type());
        String buffers = "dest " + array(type, s.dest()) + ", source " + array(type, s.source());
        String counted = buffers + ", count " + s.count();
        String rooted = counted + ", root " + s.root();
        return switch (s.calledAs()) {
            case BARRIER -> "barrier()";
            case SYNC -> "sync()";
            case MALLOC -> malloc(s);
            case REALLOC -> "realloc(length " + s.argument(1) + ") of the array " + at(s.argument(0));
            case FREE -> "free() of the array " + at(s.argument(0));
            case NEW_LOCK -> "newLock(homePe " + s.argument(0) + ")";
            case FREE_LOCK -> "free() of the lock " + at(s.argument(0));
            case SPLIT_STRIDED ->
                "splitStrided(start " + s.argument(0) + ", stride " + s.argument(1) + ", size " + s.argument(2) + ")";
            case SPLIT_2D -> "split2d(xrange " + s.argument(0) + ")";
            case SPLIT -> "split(color, key)";
            case DESTROY -> "destroy()";
            case CHECKPOINT_SAVE -> "Checkpoint.save()";
            case CHECKPOINT_RESTORE -> "Checkpoint.restore()";
            case CHECKPOINT_DUE -> "Checkpoint.due()";
            case CHECKPOINT_DELETE -> "Checkpoint.delete()";
            case FINISH -> "finish()";
            case BROADCAST -> "broadcast(" + rooted + ")";
            case GATHER -> "gather(" + rooted + ")";
            case SCATTER -> "scatter(" + rooted + ")";
            case COLLECT -> "collect(" + buffers + ")";
            case FCOLLECT -> "fcollect(" + counted + ")";
            case ALLTOALL -> "alltoall(" + counted + ")";
            case ALLTOALLS ->
                "alltoalls(" + counted + ", destStride " + s.destStride() + ", sourceStride " + s.sourceStride() + ")";
            case REDUCE -> "reduce(" + s.op() + ", " + counted + ")";
            case REDUCE_TO -> "reduceTo(" + s.op() + ", " + rooted + ")";
            case REDUCE_SCATTER -> "reduceScatter(" + s.op() + ", " + counted + ")";
            case INSCAN -> "inscan(" + s.op() + ", " + counted + ")";
            case EXSCAN -> "exscan(" + s.op() + ", " + counted + ")";
            case REDUCE_VALUE -> "reduce(" + s.op() + ", a " + type + ")";
            case REDUCE_ARRAY -> "reduce(" + s.op() + ", a " + type + "[" + s.count() + "])";
            case SUM -> "sum(an ExactSum)";
            case EXSCAN_VALUE -> "exscan(" + s.op() + ", a long)";
            case BROADCAST_OBJECT -> "broadcast(" + s.subject().name() + ".class, value, root " + s.root() + ")";
            case COLLECT_OBJECT -> "collect(" + s.subject().name() + ".class, value)";
            case GATHER_OBJECT -> "gather(" + s.subject().name() + ".class, value, root " + s.root() + ")";
            case REDUCE_OBJECT -> "reduce(" + s.subject().name() + ".class, value, operator)";
            case EXCHANGE -> "exchange(" + s.subject().name() + ".class, items, owner)";
            case REDISTRIBUTE -> "redistribute(" + s.subject().name() + ".class, items, owner)";
            case SORT -> "sort(" + s.subject().name() + ".class, items, order)";
            case NEW_MAILBOX -> "newMailbox(" + s.subject().name() + ".class)";
            case DRAIN -> "drain() of " + s.subject().name();
            case FREE_MAILBOX -> "free() of " + s.subject().name();
            case ALLTOALLV -> "alltoallv(" + buffers + ", counts)";
            case NAMED -> s.subject().name();
            case BARRIER_ASYNC -> "barrierAsync()";
            case BROADCAST_ASYNC -> "broadcastAsync(" + rooted + ")";
            case FCOLLECT_ASYNC -> "fcollectAsync(" + counted + ")";
            case ALLTOALL_ASYNC -> "alltoallAsync(" + counted + ")";
            case REDUCE_ASYNC -> "reduceAsync(" + s.op() + ", " + counted + ")";
            case REDUCE_VALUE_ASYNC -> "reduceAsync(" + s.op() + ", a " + type + ")";
            case BROADCAST_VALUE -> "broadcast" + capitalised(s.type()) + "(value, root " + s.root() + ")";
        };
    }

    /** Two calls that read alike may follow different calls of neighbours. */
    private static String earlierCalls(int ownPe, CallSignature own, int theirPe, CallSignature theirs) {
        if (!call(own).equals(call(theirs)) || own.history() == theirs.history()) {
            return "";
        }
        return "\nJust before, they made different calls of the kind that waits only for neighbours, such as a grid's"
                + " apply or exchangeHalos: PE " + ownPe + " made " + (int) own.history() + ", and PE " + theirPe
                + " made " + (int) theirs.history() + ".";
    }

    /** Types of one name may differ, so a mismatch in the type alone spells both out. */
    private static String types(int ownPe, CallSignature own, int theirPe, CallSignature theirs) {
        CallSubject a = own.subject();
        CallSubject b = theirs.subject();
        return own.call() == theirs.call() && !a.structure().isEmpty() && a.identity() != b.identity()
                ? "\nPE " + ownPe + "'s type is " + a.structure() + "\nPE " + theirPe + "'s type is " + b.structure()
                : "";
    }

    private static String malloc(CallSignature s) {
        return "malloc" + capitalised(ElementType.values()[(int) s.argument(0)]) + "(length " + s.argument(1)
                + ", alignment " + s.argument(2) + ")";
    }

    private static String array(String type, long offset) {
        return type + "[] " + at(offset);
    }

    /** Users never see offsets, but two that differ show that the arrays do. */
    private static String at(long offset) {
        return "at 0x" + Long.toHexString(offset);
    }

    private static String capitalised(ElementType type) {
        return type.name().charAt(0) + ValueFormats.name(type).substring(1);
    }
}
