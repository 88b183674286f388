package org.jshmem.ordering.model;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Tries every execution of a protocol that {@link MemoryHistory} allows. */
public final class ProtocolChecker {
    private final Protocol protocol;
    private final Set<String> weakened;
    private final Set<List<Long>> visited = new HashSet<>();
    private boolean anyEnded;

    private ProtocolChecker(Protocol protocol, Set<String> weakened) {
        this.protocol = protocol;
        this.weakened = weakened;
    }

    /**
     * Describes a race, an endless wait, an exception or a wrong outcome, if any execution has one.
     *
     * @param weakened the sites whose accesses are to order nothing
     */
    public static Optional<String> findFault(Protocol protocol, HeapAddresses addresses, Set<String> weakened) {
        ProtocolChecker checker = new ProtocolChecker(protocol, weakened);
        List<ActorState> actors = protocol.actors().stream()
                .map(actor -> new ActorState(actor, addresses))
                .toList();
        return checker.explore(actors, new MemoryHistory(addresses, List.of()))
                .or(() -> checker.anyEnded ? Optional.empty() : Optional.of("no execution ends"));
    }

    private Optional<String> explore(List<ActorState> actors, MemoryHistory history) {
        List<Integer> movers = new ArrayList<>();
        for (int actor = 0; actor < actors.size(); actor++) {
            ActorState state = actors.get(actor);
            if (state.failure() != null) {
                return Optional.of("actor " + actor + " throws " + state.failure());
            } else if (state.next() != null && state.next().isPrivate()) {
                return step(actors, history, actor);
            } else if (state.next() != null) {
                movers.add(actor);
            }
        }
        if (!visited.add(history.fingerprint())) {
            return Optional.empty();
        }
        for (int actor : movers) {
            Optional<String> fault = step(actors, history, actor);
            if (fault.isPresent()) {
                return fault;
            }
        }
        return movers.isEmpty() ? judge(actors, history) : Optional.empty();
    }

    private Optional<String> step(List<ActorState> actors, MemoryHistory history, int actor) {
        HeapAccess access = actors.get(actor).next();
        for (MemoryHistory longer :
                history.after(actor, weakened.contains(access.site()) ? access.weakened() : access)) {
            List<ActorState> moved = new ArrayList<>(actors);
            moved.set(
                    actor,
                    actors.get(actor).after(longer.latest(actor).orElseThrow().read()));
            Optional<String> fault = longer.raceWithLatest(actor)
                    .map(other -> access.site() + " races with " + other.site())
                    .or(() -> explore(moved, longer));
            if (fault.isPresent()) {
                return fault;
            }
        }
        return Optional.empty();
    }

    private Optional<String> judge(List<ActorState> actors, MemoryHistory history) {
        List<Integer> waiting = IntStream.range(0, actors.size())
                .filter(actor -> actors.get(actor).waits())
                .boxed()
                .toList();
        if (!waiting.isEmpty()) {
            return waiting.stream().allMatch(history::hasReadNewest)
                    ? Optional.of("actors " + waiting + " wait for ever")
                    : Optional.empty();
        }
        anyEnded = true;
        List<Long> results = actors.stream().map(ActorState::result).toList();
        return protocol.outcome().test(results) ? Optional.empty() : Optional.of("the actors find " + results);
    }
}
