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
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jshmem.bootstrap.hub.HubMessage.HubMessageKind;
import org.jshmem.bootstrap.hub.PeState.Stage;
import org.jshmem.bootstrap.job.BootstrapSettings;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.bootstrap.job.RankSets;
import org.jshmem.mca.errors.Log;
import org.jshmem.net.AlteredTrafficException;
import org.jshmem.net.Deadline;
import org.jshmem.net.JobNetwork;
import org.jshmem.net.JobSecret;
import org.jshmem.net.Sockets;

/** The hub's rules: what each message, exit and lost connection means for the job. Only the hub's thread calls it. */
final class HubState implements HubServer.ConnectionHandler {
    /** How long one PE's complaint about another waits for better evidence. */
    private static final Duration GRACE = Duration.ofSeconds(1);
    /** A launcher's word on an exit usually takes milliseconds, but comes after the program's shutdown hooks. */
    private static final Duration STATUS_WAIT = Duration.ofMillis(2500);

    private final List<PeState> peStates = new ArrayList<>();
    private final Map<HubConnection, PeState> joined = new HashMap<>();
    private final Map<HubConnection, PeState> lifelines = new HashMap<>();
    private final Map<Integer, ActivityInquiry> inquiries = new HashMap<>();
    private final String salt = HexFormat.of().formatHex(JobSecret.nonce());
    private final CompletableFuture<Boolean> allJoined = new CompletableFuture<>();
    /** Read early, since it takes a descriptor. */
    private final String hostName = JobNetwork.hostName();

    private final FirstCause firstCause;
    private final Duration statusWait;
    private final Duration joinLimit;
    private Deadline joinDeadline;
    private Deadline nextStallReport = Deadline.after(Duration.ZERO);
    private int inquiriesMade;
    private byte[] lastValues = {};
    private int offers;
    private int exits;

    /**
     * Starts with every PE absent.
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

    @Override
    public int size() {
        return peStates.size();
    }

    /** Completes when every PE has joined. Any thread may use it. */
    CompletableFuture<Boolean> allJoined() {
        return allJoined;
    }

    @Override
    public int missing() {
        return absent().cardinality();
    }

    @Override
    public void cannotAccept(IOException cause) {
        end(JobEnding.failure(
                -1,
                "The job's hub on " + hostName + " cannot accept " + missing() + " of its " + size() + " PEs: "
                        + cause.getMessage(),
                "Raise 'ulimit -n' there: the hub needs up to two descriptors for each PE."));
    }

    /** The PEs that have never joined. */
    private BitSet absent() {
        BitSet absent = new BitSet();
        for (PeState peState : peStates) {
            absent.set(peState.rank, peState.stage == Stage.ABSENT);
        }
        return absent;
    }

    /** Whether the hub may go: no PE is left that would take its loss for the cause of an ending. */
    boolean isSettled() {
        for (PeState peState : joined.values()) {
            if (peState.stage == Stage.JOINED) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void received(HubConnection connection, HubMessage message) throws ProtocolException {
        PeState peState = joined.get(connection);
        if (peState == null) {
            admit(connection, message);
            return;
        }
        switch (message.kind()) {
            case JOIN -> peState.stage = Stage.JOINED;
            case OFFER, OFFER_RELAYED, OFFER_TO_CHILDREN -> offer(peState, message);
            case RESEND -> resend(peState);
            case FINISH -> {
                peState.stage = Stage.FINISHED;
                peState.send(message.encode());
            }
            case SHUTDOWN -> {
                peState.shutdownCause = message.text();
                firstCause.replaceSuspicion(peState.failure(message.text(), ""), statusWait);
            }
            case FAILURE, EXIT -> {
                if (message.rank() == peState.rank || message.rank() < 0) {
                    firstCause.conclude(message.toEnding());
                } else {
                    firstCause.suspect(message.toEnding(), GRACE);
                }
            }
            case STALL -> {
                if (nextStallReport.hasPassed() && firstCause.ending() == null) {
                    nextStallReport = Deadline.after(ActivityInquiry.GAP);
                    inquire(message.text(), HubState::warn);
                }
            }
            case ANSWER -> {
                ActivityInquiry inquiry = inquiries.get(message.number());
                if (inquiry != null) {
                    inquiry.answered(peState.rank, message.text());
                }
            }
            case WELCOME, REFUSAL, WATCH, VALUES, QUESTION ->
                throw new ProtocolException(message.kind() + " from a PE");
        }
    }

    @Override
    public void lost(HubConnection connection, IOException cause) {
        if (cause instanceof AlteredTrafficException) {
            endForAlteredTraffic(connection);
        }
        PeState watched = lifelines.remove(connection);
        if (watched != null && !(cause instanceof EOFException) && watched.stage == Stage.JOINED) {
            firstCause.suspect(
                    watched.failure("is unreachable: " + cause.getMessage(), HubClient.CUT_OFF), Duration.ZERO);
        }
        PeState peState = joined.remove(connection);
        if (peState == null) {
            return;
        }
        peState.connection = null;
        peState.gone = true;
        if (peState.stage == Stage.JOINED && peState.shutdownCause == null) {
            firstCause.replaceSuspicion(
                    Sockets.hungUp(cause)
                            ? peState.failure("died without calling finish(): it was killed, or it crashed", "")
                            : peState.failure("is unreachable: " + cause.getMessage(), HubClient.CUT_OFF),
                    statusWait);
        }
        checkExchangeCanEnd();
    }

    /** Whether every PE has called finish(), and none has joined again since. */
    boolean allFinished() {
        return peStates.stream().allMatch(peState -> peState.stage == Stage.FINISHED);
    }

    /** Returns whether that PE had called finish(). */
    boolean exited(int rank, String host, int status) {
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
        return peState.stage == Stage.FINISHED;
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
                                + BootstrapSettings.formatDuration(joinLimit),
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

    /** The sender knows the job's secret, but its first message may have been the one that would have named it. */
    private void endForAlteredTraffic(HubConnection connection) {
        PeState sender = joined.getOrDefault(connection, lifelines.get(connection));
        String what = "sent data that was altered on its way to the job's hub on " + hostName;
        String advice = AlteredTrafficException.ADVICE;
        if (sender != null) {
            end(sender.failure(what, advice));
        } else {
            JobEnding ending =
                    JobEnding.failure(-1, "A PE at " + connection.peer().getHostAddress() + " " + what, advice);
            end(ending);
            connection.send(HubMessage.of(ending).encode());
        }
    }

    private void admit(HubConnection connection, HubMessage message) throws ProtocolException {
        boolean joins = message.kind() == HubMessageKind.JOIN;
        if (joins && message.number() != size()) {
            refuse(connection, "it was told of " + message.number() + " PEs, but the job has " + size());
            return;
        }
        if ((!joins && message.kind() != HubMessageKind.WATCH) || message.rank() < 0 || message.rank() >= size()) {
            throw new ProtocolException(message.kind() + " from rank " + message.rank());
        }
        PeState peState = peStates.get(message.rank());
        if (!joins) {
            lifelines.put(connection, peState);
        } else if (peState.stage != Stage.ABSENT) {
            refuse(connection, "another process, on " + peState.host + ", has joined with that rank");
        } else {
            peState.connection = connection;
            peState.stage = Stage.JOINED;
            peState.host = message.text();
            joined.put(connection, peState);
            if (joined.size() == size()) {
                allJoined.complete(true);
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

    private void offer(PeState peState, HubMessage offer) throws ProtocolException {
        if (peState.offer != null) {
            throw new ProtocolException("two values for one exchange");
        }
        peState.offer = offer;
        offers++;
        if (offers == size()) {
            completeExchange();
        } else if (offers == 1) {
            checkExchangeCanEnd();
        }
    }

    private void completeExchange() {
        List<String> values = new ArrayList<>();
        for (PeState peState : peStates) {
            values.add(Objects.requireNonNull(peState.offer).text());
        }
        lastValues = new HubMessage(HubMessageKind.VALUES, 0, 0, values).encode();
        for (PeState peState : peStates) {
            HubMessageKind wish = Objects.requireNonNull(peState.offer).kind();
            if (wish == HubMessageKind.OFFER) {
                peState.send(lastValues);
            } else if (wish == HubMessageKind.OFFER_TO_CHILDREN) {
                peState.send(HubMessage.of(HubMessageKind.VALUES, values.get(RelayTree.parent(peState.rank)))
                        .encode());
            }
            peState.offer = null;
        }
        offers = 0;
    }

    /** The next exchange cannot complete without this PE, so it waits either for the one under way or for the last. */
    private void resend(PeState peState) {
        if (peState.offer == null) {
            peState.send(lastValues);
        } else {
            peState.offer = HubMessage.of(HubMessageKind.OFFER, peState.offer.text());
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

    private void broadcast(HubMessage message) {
        byte[] bytes = message.encode();
        for (PeState peState : peStates) {
            peState.send(bytes);
        }
    }
}
