package org.jshmem.bootstrap;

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
import org.jshmem.bootstrap.Frame.Kind;
import org.jshmem.bootstrap.Seat.Stage;
import org.jshmem.mca.Log;

/** The hub's rules: what each frame, exit and lost connection means for the job. Only the hub's thread calls it. */
final class Roster {
    /** How long one PE's complaint about another waits for better evidence. */
    private static final Duration GRACE = Duration.ofSeconds(1);
    /** A launcher's word on an exit usually takes milliseconds, but comes after the program's shutdown hooks. */
    private static final Duration STATUS_WAIT = Duration.ofMillis(2500);

    private final List<Seat> seats = new ArrayList<>();
    private final Map<Connection, Seat> seated = new HashMap<>();
    private final Map<Connection, Seat> lifelines = new HashMap<>();
    private final Map<Integer, Inquiry> inquiries = new HashMap<>();
    private final String salt = HexFormat.of().formatHex(Secret.nonce());
    private final CompletableFuture<Boolean> fullHouse = new CompletableFuture<>();
    private final Verdict verdict;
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
    Roster(int size, boolean supervised, Duration joinLimit, Consumer<Ending> onEnding) {
        for (int rank = 0; rank < size; rank++) {
            seats.add(new Seat(rank));
        }
        this.joinLimit = joinLimit;
        joinDeadline = supervised ? Deadline.NEVER : Deadline.ofLimit(joinLimit);
        statusWait = supervised ? STATUS_WAIT : Duration.ZERO;
        verdict = new Verdict(ending -> {
            onEnding.accept(ending);
            broadcast(Frame.of(ending));
        });
    }

    int size() {
        return seats.size();
    }

    /** Completes when every PE has joined. Any thread may use it. */
    CompletableFuture<Boolean> fullHouse() {
        return fullHouse;
    }

    /** The PEs that have never joined. */
    BitSet absent() {
        BitSet absent = new BitSet();
        for (Seat seat : seats) {
            absent.set(seat.rank, seat.stage == Stage.ABSENT);
        }
        return absent;
    }

    /** Whether the hub may go: no PE is left that would take its loss for the cause of an ending. */
    boolean isSettled() {
        for (Seat seat : seated.values()) {
            if (seat.stage == Stage.JOINED) {
                return false;
            }
        }
        return true;
    }

    void received(Connection connection, Frame frame) throws ProtocolException {
        Seat seat = seated.get(connection);
        if (seat == null) {
            admit(connection, frame);
            return;
        }
        switch (frame.kind()) {
            case JOIN -> seat.stage = Stage.JOINED;
            case OFFER -> offer(seat, frame.text());
            case FINISH -> {
                seat.stage = Stage.FINISHED;
                seat.send(frame.encode());
            }
            case DEPARTURE -> {
                seat.departure = frame.text();
                verdict.witness(seat.failure(frame.text(), ""), statusWait);
            }
            case FAILURE, EXIT -> {
                if (frame.rank() == seat.rank || frame.rank() < 0) {
                    verdict.conclude(frame.toEnding());
                } else {
                    verdict.suspect(frame.toEnding(), GRACE);
                }
            }
            case STALL -> {
                if (nextStallReport.hasPassed() && verdict.ending() == null) {
                    nextStallReport = Deadline.after(Inquiry.GAP);
                    inquire(frame.text(), Roster::warn);
                }
            }
            case ANSWER -> {
                Inquiry inquiry = inquiries.get(frame.number());
                if (inquiry != null) {
                    inquiry.answered(seat.rank, frame.text());
                }
            }
            case WELCOME, REFUSAL, WATCH, VALUES, QUESTION -> throw new ProtocolException(frame.kind() + " from a PE");
        }
    }

    void lost(Connection connection, IOException cause) {
        Seat watched = lifelines.remove(connection);
        if (watched != null && !(cause instanceof EOFException) && watched.stage == Stage.JOINED) {
            verdict.suspect(watched.failure("is unreachable: " + cause.getMessage(), HubLink.CUT_OFF), Duration.ZERO);
        }
        Seat seat = seated.remove(connection);
        if (seat == null) {
            return;
        }
        seat.connection = null;
        seat.gone = true;
        if (seat.stage == Stage.JOINED && seat.departure == null) {
            verdict.witness(
                    Sockets.hungUp(cause)
                            ? seat.failure("died without calling finish(): it was killed, or it crashed", "")
                            : seat.failure("is unreachable: " + cause.getMessage(), HubLink.CUT_OFF),
                    statusWait);
        }
        checkExchangeCanEnd();
    }

    void exited(int rank, String host, int status) {
        Seat seat = seats.get(rank);
        seat.gone = true;
        seat.host = host;
        if (seat.stage == Stage.JOINED || (seat.stage == Stage.ABSENT && status != 0)) {
            verdict.conclude(seat.exitedWith(status));
        }
        checkExchangeCanEnd();
        if (++exits == size()) {
            verdict.stopWaiting();
        }
    }

    void end(Ending ending) {
        verdict.conclude(ending);
    }

    void inquire(String reason, Consumer<String> reader) {
        inquiriesMade++;
        inquiries.put(inquiriesMade, new Inquiry(inquiriesMade, reason, seats, reader));
    }

    /** Does what is due, and says when to call again. */
    Deadline tick() {
        if (joinDeadline.hasPassed()) {
            joinDeadline = Deadline.NEVER;
            BitSet absent = absent();
            if (!absent.isEmpty()) {
                verdict.conclude(Ending.failure(
                        -1,
                        Ranks.name(absent) + " of " + size() + " did not join within "
                                + BootstrapSettings.spell(joinLimit),
                        BootstrapSettings.JOIN_ADVICE));
            }
        }
        verdict.tick();
        inquiries.values().removeIf(Inquiry::tryClose);
        Deadline next = joinDeadline.orEarlier(verdict.deadline());
        for (Inquiry inquiry : inquiries.values()) {
            next = next.orEarlier(inquiry.deadline());
        }
        return next;
    }

    private void admit(Connection connection, Frame frame) throws ProtocolException {
        boolean joins = frame.kind() == Kind.JOIN;
        if (joins && frame.number() != size()) {
            refuse(connection, "it was told of " + frame.number() + " PEs, but the job has " + size());
            return;
        }
        if ((!joins && frame.kind() != Kind.WATCH) || frame.rank() < 0 || frame.rank() >= size()) {
            throw new ProtocolException(frame.kind() + " from rank " + frame.rank());
        }
        Seat seat = seats.get(frame.rank());
        if (!joins) {
            lifelines.put(connection, seat);
        } else if (seat.stage != Stage.ABSENT) {
            refuse(connection, "another process, on " + seat.host + ", has joined with that rank");
        } else {
            seat.connection = connection;
            seat.stage = Stage.JOINED;
            seat.host = frame.text();
            seated.put(connection, seat);
            if (seated.size() == size()) {
                fullHouse.complete(true);
            }
            seat.send(Frame.of(Kind.WELCOME, salt).encode());
            Ending ending = verdict.ending();
            if (ending != null) {
                seat.send(Frame.of(ending).encode());
            }
        }
    }

    /** On a thread of its own: the user's output may be blocked, and may be the very cause of the stall. */
    private static void warn(String report) {
        Thread.ofPlatform().daemon().name("jshmem-stall").start(() -> Log.warn(report));
    }

    private static void refuse(Connection connection, String why) {
        connection.send(Frame.of(Kind.REFUSAL, why).encode());
    }

    private void offer(Seat seat, String value) throws ProtocolException {
        if (seat.offer != null) {
            throw new ProtocolException("two values for one exchange");
        }
        seat.offer = value;
        offers++;
        if (offers == size()) {
            List<String> values = new ArrayList<>();
            for (Seat each : seats) {
                values.add(each.offer);
                each.offer = null;
            }
            offers = 0;
            broadcast(new Frame(Kind.VALUES, 0, 0, values));
        } else if (offers == 1) {
            checkExchangeCanEnd();
        }
    }

    /** An orderly exit is a failure after all when others wait for that PE. */
    private void checkExchangeCanEnd() {
        for (Seat seat : offers == 0 ? List.<Seat>of() : seats) {
            if (seat.gone && seat.offer == null && seat.stage != Stage.JOINED) {
                verdict.conclude(seat.failure(
                        "exited without joining the job" + (seat.stage == Stage.FINISHED ? " again" : "")
                                + ", while others wait for it",
                        "Every PE must call Shmem.run or Shmem.init, and equally often."));
                return;
            }
        }
    }

    private void broadcast(Frame frame) {
        byte[] bytes = frame.encode();
        for (Seat seat : seats) {
            seat.send(bytes);
        }
    }
}
