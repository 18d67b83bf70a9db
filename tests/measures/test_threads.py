from threadpoolctl import threadpool_info

from reliability_core.data.threads import one_blas_thread


def test_calls_that_overlap_leave_the_threads_as_they_were():
    before, first, second = threadpool_info(), one_blas_thread(), one_blas_thread()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert threadpool_info() == before
