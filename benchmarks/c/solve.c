/* PETSc on a seven-point Laplacian of SIDE^3 rows, stored as a general sparse matrix.
 * Rank 0 prints "name<TAB>ns<TAB>unit", the median of ROUNDS rounds, and on stderr each solution's norm.
 *   product    one matrix-vector product
 *   pcg        one iteration of conjugate gradients with the Jacobi preconditioner
 *   gmres      one iteration of GMRES(30) with the same
 *   irregular  one product with another matrix, whose rows have 1 to 13 entries at scattered places */
#include <petscksp.h>

#define SIDE 100
#define STEPS 60
#define ROUNDS 7

static PetscErrorCode measure(const char *name, KSPType type, Mat a, Vec b, Vec x) {
    PetscReal ns[ROUNDS], norm;
    KSP solver;
    PC preconditioner;
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver));
    PetscCall(KSPSetOperators(solver, a, a));
    PetscCall(KSPSetType(solver, type ? type : KSPCG));
    PetscCall(KSPGetPC(solver, &preconditioner));
    PetscCall(PCSetType(preconditioner, PCJACOBI));
    PetscCall(KSPSetTolerances(solver, 1e-50, 1e-50, PETSC_DEFAULT, STEPS));
    for (int round = -1; round < ROUNDS; round++) {
        MPI_Barrier(PETSC_COMM_WORLD);
        double start = MPI_Wtime();
        if (type) PetscCall(KSPSolve(solver, b, x));
        else for (int n = 0; n < STEPS; n++) PetscCall(MatMult(a, b, x));
        MPI_Barrier(PETSC_COMM_WORLD);
        if (round >= 0) ns[round] = (MPI_Wtime() - start) * 1e9 / STEPS;
    }
    PetscCall(PetscSortReal(ROUNDS, ns));
    PetscCall(VecNorm(x, NORM_2, &norm));
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%s\t%.0f\tns/op\n", name, ns[ROUNDS / 2]));
    PetscCall(PetscFPrintf(PETSC_COMM_WORLD, stderr, "%s norm %.9e\n", name, norm));
    return KSPDestroy(&solver);
}

static long scramble(uint64_t n) {
    n = (n + 1) * 0x9e3779b97f4a7c15;
    return (n ^ n >> 32) * 0x9e3779b97f4a7c15 >> 33;
}

int main(int argc, char **argv) {
    PetscInt n = SIDE * SIDE * SIDE, from, to;
    Mat a;
    Vec b, x;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, n, n, 7, NULL, 3, NULL, &a));
    PetscCall(MatGetOwnershipRange(a, &from, &to));
    for (PetscInt row = from; row < to; row++) {
        PetscCall(MatSetValue(a, row, row, 6, INSERT_VALUES));
        for (PetscInt d = 1; d < n; d *= SIDE) {
            if (row / d % SIDE > 0) PetscCall(MatSetValue(a, row, row - d, -1, INSERT_VALUES));
            if (row / d % SIDE < SIDE - 1) PetscCall(MatSetValue(a, row, row + d, -1, INSERT_VALUES));
        }
    }
    PetscCall(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
    PetscCall(MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY));
    PetscCall(MatCreateVecs(a, &x, &b));
    PetscCall(VecSet(b, 1));
    PetscCall(measure("product", NULL, a, b, x));
    PetscCall(measure("pcg", KSPCG, a, b, x));
    PetscCall(measure("gmres", KSPGMRES, a, b, x));

    PetscCall(MatDestroy(&a));
    PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, n, n, 13, NULL, 13, NULL, &a));
    for (PetscInt row = from; row < to; row++) {
        for (long k = 0, column = row - 5000; k <= scramble(row) % 13; k++) {
            column += 1 + scramble(13L * row + k) % 1400;
            PetscCall(MatSetValue(a, row, (column + n) % n, 1, INSERT_VALUES));
        }
    }
    PetscCall(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
    PetscCall(MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY));
    PetscCall(measure("irregular", NULL, a, b, x));
    return PetscFinalize();
}
