package org.jshmem.bootstrap.hub;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jshmem.bootstrap.hub.HubMessage.HubMessageKind;
import org.jshmem.bootstrap.hub.PeState.Stage;
import org.jshmem.bootstrap.job.BootstrapSettings;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.bootstrap.job.RankSets;
import org.jshmem.mca.errors.Log;
import org.jshmem.net.Deadline;
import org.jshmem.net.JobSecret;
import org.jshmem.net.Sockets;

/** The hub's rules: what each frame, exit and lost connection means for the job. Only the hub's thread calls it. */
final class HubState {
    /** How long one PE's complaint about another waits for better evidence. */
    private static final Duration GRACE = Duration.ofSeconds(1);
    /** A launcher's word on an exit usually takes milliseconds, but comes after the program's shutdown hooks. */
    private static final Duration STATUS_WAIT = Duration.ofMillis(2500);

    private final List<PeState> peStates = new ArrayList<>();
    private final Map<HubConnection, PeState> seated = new HashMap<>();
    private final Map<HubConnection, PeState> lifelines = new HashMap<>();
    private final Map<Integer, ActivityInquiry> inquiries = new HashMap<>();
    private final String salt = HexFormat.of().formatHex(JobSecret.nonce());
    private final CompletableFuture<Boolean> fullHouse = new CompletableFuture<>();
    private final FirstCause firstCause;
    private final Duration statusWait;
    private final Duration joinLimit;
    private Deadline joinDeadline;
    private Deadline nextStallReport = Deadline.after(Duration.ZERO);
    private int inquiriesMade;
    private int offers;
    private int exits;

    /**
     * Seats nobody yet.
     *
     * @param supervised whether a launcher reports exits, which makes a time limit on joining needless
     * @param onEnding hears of the ending before any PE does
     */
    HubState(int size, boolean supervised, Duration joinLimit, Consumer<JobEnding> onEnding) {
        for (int rank = 0; rank < size; rank++) {
            peStates.add(new PeState(rank));
        }
        this.joinLimit = joinLimit;
        joinDeadline = supervised ? Deadline.NEVER : Deadline.ofLimit(joinLimit);
        statusWait = supervised ? STATUS_WAIT : Duration.ZERO;
        firstCause = new FirstCause(ending -> {
            onEnding.accept(ending);
            broadcast(HubMessage.of(ending));
        });
    }

    int size() {
        return peStates.size();
    }

    /** Completes when every PE has joined. Any thread may use it. */
    CompletableFuture<Boolean> fullHouse() {
        return fullHouse;
    }

    /** The PEs that have never joined. */
    BitSet absent() {
        BitSet absent = new BitSet();
        for (PeState peState : peStates) {
            absent.set(peState.rank, peState.stage == Stage.ABSENT);
        }
        return absent;
    }

    /** Whether the hub may go: no PE is left that would take its loss for the cause of an ending. */
    boolean isSettled() {
        for (PeState peState : seated.values()) {
            if (peState.stage == Stage.JOINED) {
                return false;
            }
        }
        return true;
    }

    void received(HubConnection connection, HubMessage frame) throws ProtocolException {
        PeState peState = seated.get(connection);
        if (peState == null) {
            admit(connection, frame);
            return;
        }
        switch (frame.kind()) {
            case JOIN -> peState.stage = Stage.JOINED;
            case OFFER -> offer(peState, frame.text());
            case FINISH -> {
                peState.stage = Stage.FINISHED;
                peState.send(frame.encode());
            }
            case DEPARTURE -> {
                peState.departure = frame.text();
                firstCause.witness(peState.failure(frame.text(), ""), statusWait);
            }
            case FAILURE, EXIT -> {
                if (frame.rank() == peState.rank || frame.rank() < 0) {
                    firstCause.conclude(frame.toEnding());
                } else {
                    firstCause.suspect(frame.toEnding(), GRACE);
                }
            }
            case STALL -> {
                if (nextStallReport.hasPassed() && firstCause.ending() == null) {
                    nextStallReport = Deadline.after(ActivityInquiry.GAP);
                    inquire(frame.text(), HubState::warn);
                }
            }
            case ANSWER -> {
                ActivityInquiry inquiry = inquiries.get(frame.number());
                if (inquiry != null) {
                    inquiry.answered(peState.rank, frame.text());
                }
            }
            case WELCOME, REFUSAL, WATCH, VALUES, QUESTION -> throw new ProtocolException(frame.kind() + " from a PE");
        }
    }

    void lost(HubConnection connection, IOException cause) {
        PeState watched = lifelines.remove(connection);
        if (watched != null && !(cause instanceof EOFException) && watched.stage == Stage.JOINED) {
            firstCause.suspect(
                    watched.failure("is unreachable: " + cause.getMessage(), HubClient.CUT_OFF), Duration.ZERO);
        }
        PeState peState = seated.remove(connection);
        if (peState == null) {
            return;
        }
        peState.connection = null;
        peState.gone = true;
        if (peState.stage == Stage.JOINED && peState.departure == null) {
            firstCause.witness(
                    Sockets.hungUp(cause)
                            ? peState.failure("died without calling finish(): it was killed, or it crashed", "")
                            : peState.failure("is unreachable: " + cause.getMessage(), HubClient.CUT_OFF),
                    statusWait);
        }
        checkExchangeCanEnd();
    }

    void exited(int rank, String host, int status) {
        PeState peState = peStates.get(rank);
        peState.gone = true;
        peState.host = host;
        if (peState.stage == Stage.JOINED || (peState.stage == Stage.ABSENT && status != 0)) {
            firstCause.conclude(peState.exitedWith(status));
        }
        checkExchangeCanEnd();
        if (++exits == size()) {
            firstCause.stopWaiting();
        }
    }

    void end(JobEnding ending) {
        firstCause.conclude(ending);
    }

    void inquire(String reason, Consumer<String> reader) {
        inquiriesMade++;
        inquiries.put(inquiriesMade, new ActivityInquiry(inquiriesMade, reason, peStates, reader));
    }

    /** Does what is due, and says when to call again. */
    Deadline tick() {
        if (joinDeadline.hasPassed()) {
            joinDeadline = Deadline.NEVER;
            BitSet absent = absent();
            if (!absent.isEmpty()) {
                firstCause.conclude(JobEnding.failure(
                        -1,
                        RankSets.name(absent) + " of " + size() + " did not join within "
                                + BootstrapSettings.spell(joinLimit),
                        BootstrapSettings.JOIN_ADVICE));
            }
        }
        firstCause.tick();
        inquiries.values().removeIf(ActivityInquiry::tryClose);
        Deadline next = joinDeadline.orEarlier(firstCause.deadline());
        for (ActivityInquiry inquiry : inquiries.values()) {
            next = next.orEarlier(inquiry.deadline());
        }
        return next;
    }

    private void admit(HubConnection connection, HubMessage frame) throws ProtocolException {
        boolean joins = frame.kind() == HubMessageKind.JOIN;
        if (joins && frame.number() != size()) {
            refuse(connection, "it was told of " + frame.number() + " PEs, but the job has " + size());
            return;
        }
        if ((!joins && frame.kind() != HubMessageKind.WATCH) || frame.rank() < 0 || frame.rank() >= size()) {
            throw new ProtocolException(frame.kind() + " from rank " + frame.rank());
        }
        PeState peState = peStates.get(frame.rank());
        if (!joins) {
            lifelines.put(connection, peState);
        } else if (peState.stage != Stage.ABSENT) {
            refuse(connection, "another process, on " + peState.host + ", has joined with that rank");
        } else {
            peState.connection = connection;
            peState.stage = Stage.JOINED;
            peState.host = frame.text();
            seated.put(connection, peState);
            if (seated.size() == size()) {
                fullHouse.complete(true);
            }
            peState.send(HubMessage.of(HubMessageKind.WELCOME, salt).encode());
            JobEnding ending = firstCause.ending();
            if (ending != null) {
                peState.send(HubMessage.of(ending).encode());
            }
        }
    }

    /** On a thread of its own: the user's output may be blocked, and may be the very cause of the stall. */
    private static void warn(String report) {
        Thread.ofPlatform().daemon().name("jshmem-stall").start(() -> Log.warn(report));
    }

    private static void refuse(HubConnection connection, String why) {
        connection.send(HubMessage.of(HubMessageKind.REFUSAL, why).encode());
    }

    private void offer(PeState peState, String value) throws ProtocolException {
        if (peState.offer != null) {
            throw new ProtocolException("two values for one exchange");
        }
        peState.offer = value;
        offers++;
        if (offers == size()) {
            List<String> values = new ArrayList<>();
            for (PeState each : peStates) {
                values.add(each.offer);
                each.offer = null;
            }
            offers = 0;
            broadcast(new HubMessage(HubMessageKind.VALUES, 0, 0, values));
        } else if (offers == 1) {
            checkExchangeCanEnd();
        }
    }

    /** An orderly exit is a failure after all when others wait for that PE. */
    private void checkExchangeCanEnd() {
        for (PeState peState : offers == 0 ? List.<PeState>of() : peStates) {
            if (peState.gone && peState.offer == null && peState.stage != Stage.JOINED) {
                firstCause.conclude(peState.failure(
                        "exited without joining the job" + (peState.stage == Stage.FINISHED ? " again" : "")
                                + ", while others wait for it",
                        "Every PE must call Shmem.run or Shmem.init, and equally often."));
                return;
            }
        }
    }

    private void broadcast(HubMessage frame) {
        byte[] bytes = frame.encode();
        for (PeState peState : peStates) {
            peState.send(bytes);
        }
    }
}
