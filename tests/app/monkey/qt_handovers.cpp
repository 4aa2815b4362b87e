// ThreadSanitizer cannot see Qt's internal locks. These functions interpose on the calls that pass work to
// another thread, and annotate exactly the ordering that Qt guarantees.

#ifdef __SANITIZE_THREAD__

#include <QObject>
#include <QThreadPool>
#include <cstdarg>

#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>
#include <sched.h>

namespace {

using QtPrivate::QSlotObjectBase;

template <class Function>
Function* findNextDefinition(const char* symbol) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, symbol));
}

struct OrderedCall : QSlotObjectBase {
    OrderedCall(QSlotObjectBase* call, void* doneMark)
        : QSlotObjectBase(perform), inner(call), done(doneMark) {}

    static void perform(int operation, QSlotObjectBase* base, QObject* receiver, void** arguments, bool*) {
        __tsan_acquire(base);
        auto* self = static_cast<OrderedCall*>(base);
        if (operation == Call) self->inner->call(receiver, arguments);
        if (operation == Call && self->done) __tsan_release(self->done);
        // Either thread may release the last reference.
        if (operation != Destroy) return __tsan_release(base);
        self->inner->destroyIfLastRef();
        delete self;
    }

    QSlotObjectBase* inner;
    void* done;  ///< Null if the caller does not wait.
};

}  // namespace

bool QMetaObject::invokeMethodImpl(QObject* object, QSlotObjectBase* slot, Qt::ConnectionType type,
                                   void* ret) {
    static auto* const kInvoke = findNextDefinition<bool(QObject*, QSlotObjectBase*, Qt::ConnectionType,
                                                         void*)>(
        "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv");
    char done = 0;
    auto* call = new OrderedCall(slot, type == Qt::BlockingQueuedConnection ? &done : nullptr);
    __tsan_release(call);
    const bool invoked = kInvoke(object, call, type, ret);
    __tsan_acquire(&done);
    return invoked;
}

void QThreadPool::start(std::function<void()> work, int priority) {
    struct OrderedTask : QRunnable {
        __attribute__((no_sanitize("thread"))) void run() override {
            __tsan_acquire(this);
            work();
        }
        std::function<void()> work;
    };
    auto* task = new OrderedTask;
    task->work = std::move(work);
    __tsan_release(task);
    start(task, priority);
}

/// QProcess starts a child in the parent's memory, where the sanitizer would take the parent for the child.
extern "C" int clone(int (*child)(void*), void* stack, int flags, void* argument, ...) noexcept {
    va_list rest;
    va_start(rest, argument);
    int* const descriptor = va_arg(rest, int*);
    va_end(rest);
    return findNextDefinition<decltype(clone)>("clone")(child, stack, flags & ~CLONE_VM, argument,
                                                        descriptor);
}

#endif
