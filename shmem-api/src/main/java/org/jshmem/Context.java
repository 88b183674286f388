package org.jshmem;

import org.jshmem.runtime.PeRuntime;
import org.jshmem.spml.Port;

/**
 * A stream of operations that is ordered and completed apart from all others ({@code shmem_ctx_t}). Use an array's
 * {@code with(context)} to send through it. Over TCP it has its own connections, so a thread with its own context does
 * not queue behind others. Thread-safe; nothing about it is collective.
 */
public final class Context implements AutoCloseable {
    final PeRuntime pe;
    final Port port;
    private final Team team;

    Context(PeRuntime pe, Team team, Port port) {
        this.pe = pe;
        this.team = team;
        this.port = port;
    }

    /** Delivers this context's earlier puts and atomics to each PE before its later ones ({@code shmem_ctx_fence}). */
    public void fence() {
        port.fence();
    }

    /** Completes this context's earlier operations on all PEs ({@code shmem_ctx_quiet}). */
    public void quiet() {
        pe.quiet(port);
    }

    /**
     * Completes this context's earlier operations on one PE ({@code shmem_ctx_pe_quiet}).
     *
     * @param pe a PE of this context's team
     */
    public void peQuiet(int pe) {
        this.pe.quiet(port, pe);
    }

    /**
     * Completes this context's earlier operations on some PEs ({@code shmem_ctx_pe_quiet}).
     *
     * @param pes any number of PEs of this context's team
     */
    public void peQuiet(int... pes) {
        pe.quiet(port, pes);
    }

    /** {@return the team whose PE numbers this context uses} This is {@code shmem_ctx_get_team}. */
    public Team team() {
        port.checkOpen();
        return team;
    }

    /**
     * Quiets and releases this context ({@code shmem_ctx_destroy}). Closing it again does nothing.
     *
     * @throws IllegalStateException for the {@linkplain Shmem#defaultContext default context}
     */
    @Override
    public void close() {
        if (port.equals(pe.defaultPort)) {
            throw new IllegalStateException("the default context cannot be closed");
        }
        close("this context has been closed");
    }

    void close(String reason) {
        team.forget(this);
        pe.closeContext(port, reason);
    }
}
