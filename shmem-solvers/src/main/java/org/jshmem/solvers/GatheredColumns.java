package org.jshmem.solvers;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jshmem.internal.ExchangePlan;

/**
 * The elements of a product's input that are needed by rows which reach into other PEs' ranges. This PE's own elements
 * are among them, so that such a row reads one array, in column order.
 */
final class GatheredColumns {
    // A request's first words. The wanted elements' offsets in the receiver's range follow.
    private static final int RECEIVER = 0;
    private static final int SENDER = 1;
    private static final int HEADER = 2;

    final double[] values;
    private final VectorLayout layout;

    /** The global index of each value, in order. */
    private final long[] columns;

    private ExchangePlan plan = new ExchangePlan.Builder().build();

    /** Takes the columns in any order, and with repeats. */
    GatheredColumns(VectorLayout layout, long[] used) {
        Arrays.sort(used);
        int distinct = 0;
        for (long column : used) {
            if (distinct == 0 || used[distinct - 1] != column) {
                used[distinct++] = column;
            }
        }
        this.layout = layout;
        this.columns = Arrays.copyOf(used, distinct);
        this.values = new double[distinct];
    }

    static int receiverOf(int[] request) {
        return request[RECEIVER];
    }

    /** Where a column's value lies, or that of the next one. */
    int positionOf(long column) {
        int found = Arrays.binarySearch(columns, column);
        return found < 0 ? ~found : found;
    }

    long columnAt(int position) {
        return columns[position];
    }

    /** What this PE asks of each PE whose columns it uses. Each request is made only as it is sent. */
    Iterable<int[]> requests() {
        return () -> owners().mapToObj(this::requestTo).iterator();
    }

    /** Plans the exchange, from the requests that this PE has received. */
    void plan(List<int[]> requests) {
        ExchangePlan.Builder builder = new ExchangePlan.Builder();
        owners().forEach(pe -> builder.receive(pe, first(pe), first(pe + 1) - first(pe)));
        for (int[] request : requests) {
            for (int n = HEADER; n < request.length; n++) {
                builder.send(request[SENDER], request[n], 1);
            }
        }
        plan = builder.build();
    }

    /** Sends what others need of this PE's range, and gathers what it needs itself. The caller finishes the exchange. */
    void startGathering(NamedCalls call, double[] x) {
        call.startExchange(plan, x, values);
        long start = layout.start();
        for (int n = first(layout.pe), end = first(layout.pe + 1); n < end; n++) {
            values[n] = x[(int) (columns[n] - start)];
        }
    }

    private IntStream owners() {
        return IntStream.range(0, layout.pes).filter(pe -> pe != layout.pe && first(pe + 1) > first(pe));
    }

    private int[] requestTo(int pe) {
        int first = first(pe);
        int[] request = new int[HEADER + first(pe + 1) - first];
        request[RECEIVER] = pe;
        request[SENDER] = layout.pe;
        for (int n = HEADER; n < request.length; n++) {
            request[n] = (int) (columns[first + n - HEADER] - layout.start(pe));
        }
        return request;
    }

    private int first(int pe) {
        return positionOf(layout.start(pe));
    }
}
