/* A wall as a user would give it in C. */
double superellipse(double x, double y, void *user);

double superellipse(double x, double y, void *user)
{
    (void)user;
    return 1 - x * x * x * x - y * y * y * y;
}
