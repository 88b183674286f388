package org.jshmem.runtime;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jshmem.Mailbox;
import org.jshmem.mailbox.LocalMailbox;
import org.jshmem.mailbox.MailboxParts;
import org.jshmem.mailbox.Outbox;
import org.jshmem.mailbox.ThreadLease;
import org.jshmem.mca.errors.Throwables;
import org.jshmem.mca.jvm.HiddenClasses;
import org.jshmem.values.ValueType;
import org.jshmem.values.ValueWriter;

/** A template: {@link SpecializedClasses} copies it for each message type. */
final class TypedMailbox<M> extends LocalMailbox implements Mailbox<M> {
    private static final ValueType<?> TYPE = HiddenClasses.classData(MethodHandles.lookup(), ValueType.class);

    /** A handle is inlined even when a loop of polls gets compiled before this method has a profile. */
    private static final MethodHandle WRITE = TYPE.writeHandle();

    TypedMailbox(MailboxParts parts) {
        super(parts);
    }

    @Override
    public void onMessage(Handler<M> handler) {
        setDispatcher(SpecializedClasses.newDispatcher(TYPE, Checks.notNull("handler", handler)));
    }

    /** The message goes to no code that is not inlined here, so the JIT need not allocate it. */
    @Override
    public void send(M message, int pe) {
        if (message == null) {
            throw new NullPointerException("message is null");
        }
        ThreadLease lease = ownLease();
        Outbox out = beginSend(lease, pe);
        int start = out.size();
        try {
            WRITE.invokeExact((Object) message, (ValueWriter) out);
        } catch (Throwable e) {
            cancelSend(lease, out, start);
            throw Throwables.rethrow(e);
        }
        endSend(lease, out);
    }
}
