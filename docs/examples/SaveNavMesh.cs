// Save in Assets/Editor. Tools > Save NavMesh writes the baked navmesh as navmesh.obj.
using System.IO;
using UnityEditor;
using UnityEngine.AI;
using static System.FormattableString;

public static class SaveNavMesh
{
    [MenuItem("Tools/Save NavMesh")]
    static void Save()
    {
        var floor = NavMesh.CalculateTriangulation();
        using var file = new StreamWriter("navmesh.obj"); // beside the Assets folder
        foreach (var point in floor.vertices)
            file.WriteLine(Invariant($"v {point.x:R} {point.y:R} {point.z:R}"));
        var corners = floor.indices;
        for (int at = 0; at < corners.Length; at += 3)
        {
            if (at == 0 || floor.areas[at / 3] != floor.areas[at / 3 - 1])
                file.WriteLine($"g area_{floor.areas[at / 3]}");
            file.WriteLine($"f {corners[at] + 1} {corners[at + 1] + 1} {corners[at + 2] + 1}");
        }
    }
}
