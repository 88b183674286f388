package org.jshmem.ordering.model;

import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_VarHandle;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Set;
import java.util.regex.Pattern;

/** Loads the product once more, with its fences, copies, accesses to longs and waits going to the model. */
public final class RedirectingClassLoader extends ClassLoader {
    private static final ClassDesc TARGET = ClassDesc.of(RedirectedAccesses.class.getName());
    private static final Set<String> FENCES = Set.of("fullFence", "releaseFence", "acquireFence");
    private static final Pattern ON_A_LONG = Pattern.compile("\\(Ljava/lang/foreign/MemorySegment;J+\\)[JV]");

    /** The copy between segments with two layouts has seven. */
    private static final int MAX_COPY_PARAMETERS = 6;

    public RedirectingClassLoader() {
        super(RedirectingClassLoader.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("org.jshmem.") || name.startsWith(getClass().getPackageName())) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded == null ? findClass(name) : loaded;
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (file == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes = CallRewriter.rewrite(
                    file.readAllBytes(), (call, _) -> isRedirected(call), RedirectingClassLoader::redirect);
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private static boolean isRedirected(InvokeInstruction call) {
        String name = call.name().stringValue();
        return switch (call.owner().asInternalName()) {
            case "java/lang/invoke/VarHandle" ->
                FENCES.contains(name) || ON_A_LONG.matcher(call.type()).matches();
            case "java/lang/foreign/MemorySegment" ->
                name.equals("copy") && call.typeSymbol().parameterCount() <= MAX_COPY_PARAMETERS;
            case "org/jshmem/spml/Waiter" -> name.equals("idle");
            default -> false;
        };
    }

    private static void redirect(CodeBuilder code, InvokeInstruction call, String site) {
        String name = call.name().stringValue();
        MethodTypeDesc type =
                call.typeSymbol().insertParameterTypes(call.typeSymbol().parameterCount(), CD_String);
        if (name.equals("idle")) {
            code.invokestatic(TARGET, "idle", MTD_void).with(call);
        } else if (name.equals("copy") || FENCES.contains(name)) {
            code.ldc(site).invokestatic(TARGET, name.equals("copy") ? name : "fence", type);
        } else {
            String method = type.returnType().equals(CD_void) ? "setWord" : "word";
            code.ldc(site).invokestatic(TARGET, method, type.insertParameterTypes(0, CD_VarHandle));
        }
    }
}
